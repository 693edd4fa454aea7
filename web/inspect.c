/* What the web page runs: `acscope compare --report`, from stdin to stdout. */
#include "web/inspect.h"

#include "proxy/analysis/findings/verdict_forms.h"
#include "proxy/run/pipeline/pipeline.h"
#include "proxy/show/inspector/report/report.h"
#include "proxy/support/base/json.h"
#include "proxy/traffic/capture/capture.h"

enum { ERROR_LINES_LIMIT = 20000 }; /* bytes, before the verdict */

static void keep_first_lines(void *context, const char *lines, size_t size) {
    text *kept = context;
    for (const char *end = lines + size; lines < end && kept->size < ERROR_LINES_LIMIT;) {
        const char *line_end = memchr(lines, '\n', (size_t)(end - lines));
        text_add_bytes(kept, lines, (size_t)(line_end + 1 - lines));
        lines = line_end + 1;
        text_add(kept,
                 kept->size < ERROR_LINES_LIMIT ? "" : "Later errors are in the inspector.\n");
    }
}

static void write_out(void *context, const char *bytes, size_t size) {
    fwrite(bytes, 1, size, context);
}

static void show(void *model, const event *happened) {
    page_model_accept(model, happened);
}

static void show_verdict(void *model, const char *lines, size_t size) {
    page_model_accept_verdict(model, lines, size);
}

static capture_status feed(pipeline *events, capture *file, failure *why) {
    datagram next;
    capture_status status = CAPTURE_END;
    while ((status = capture_next(file, &next, why)) == CAPTURE_DATAGRAM) {
        pipeline_feed(events, &next);
    }
    pipeline_finish(events);
    return status;
}

/* `words` has the lines that come before it. */
static void add_verdict(text *out, const comparer *comparison, text *words) {
    const verdict *reached = comparer_verdict(comparison);
    verdict_add_text(reached, 0, words);
    scoreboard_add_text(comparer_scores(comparison), words);
    verdict_add_counts(reached, "\n", words);
    json_string(out, "verdict", text_string(words));
    words->size = 0;
    verdict_add_counts(reached, "; ", words);
    json_string(out, "counts", text_string(words));
    json_bool(out, "checked", verdict_has_checked(reached, true));
}

static bool inspect(const char *name, capture *file, text *out, failure *why) {
    page_model model = {0};
    text words = {0};
    catalogue *layouts = catalogue_create();
    if (!layouts) {
        return fail(why, "out of memory");
    }
    if (!page_model_open(&model, &(inspector_settings){.layouts = layouts, .title = name}, why)) {
        return false;
    }
    pipeline *events = pipeline_create(&(pipeline_settings){
        .layouts = layouts,
        .compare = true,
        .comparison.keeps_scores = true,
        .selection = SELECT_ERRORS,
        .screen = {keep_first_lines, &words},
        .observer = {show, &model},
        .verdict = {show_verdict, &model},
    });
    capture_status status = feed(events, file, why);
    if (pipeline_totals(events)->health.datagrams == 0) {
        return status != CAPTURE_FAILED && fail(why, "%s holds none of the game's traffic", name);
    }
    json_string(out, "warning", status == CAPTURE_END ? "" : why->text);
    json_integer(out, "dropped", (int64_t)page_model_finish(&model));
    add_verdict(out, pipeline_comparer(events), &words);
    pipeline_destroy(events);
    report_write(&model, (byte_sink){write_out, stdout});
    fflush(stdout);
    return true;
}

const char *web_inspect(const char *name) {
    text out = {0};
    failure why;
    capture_refusal refusal;
    json_open(&out, NULL, '{');
    capture *file =
        capture_from_stream(name, stream_open("-", (stream_watcher){0}), &refusal, &why);
    if (!file && refusal == REFUSED_UNREADABLE) {
        fail(&why,
             "%s. This page opens no archives, and only zstd and gzip: unpack any other first.",
             why.text);
    }
    if (!file || !inspect(name, file, &out, &why)) {
        json_string(&out, "error", why.text);
    }
    text_add_char(&out, '}');
    return text_string(&out);
}
