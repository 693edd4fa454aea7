#include "proxy/cli/verdict_options.h"

#include "proxy/analysis/findings/verdict_forms.h"
#include "proxy/cli/standard_output.h"

const option verdict_options[] = {
    {"fail-on", "KIND", "exit 1 on a finding of this kind, or on any fault for 'fault'", 0},
    {0},
};

static bool is_word(const char *start, size_t length, const char *word) {
    return length == strlen(word) && memcmp(start, word, length) == 0;
}

static bool add_word(fail_on *wanted, const char *word, size_t length, failure *why) {
    if (is_word(word, length, "fault")) {
        wanted->any_fault = true;
        return true;
    }
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (is_word(word, length, finding_kind_name(kind))) {
            wanted->kinds[kind] = true;
            return true;
        }
    }
    fail(why, "--fail-on does not know \"%.*s\"; it takes fault", (int)length, word);
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        fail(why, "%s, %s", why->text, finding_kind_name(kind));
    }
    return false;
}

bool fail_on_read(const arguments *given, fail_on *wanted, failure *why) {
    const char *list = NULL;
    for (size_t i = 0; (list = arguments_nth(given, "fail-on", i)) != NULL; i++) {
        do {
            size_t length = strcspn(list, ",");
            if (!add_word(wanted, list, length, why)) {
                return false;
            }
            list += length;
        } while (*list++ == ',');
    }
    return true;
}

int fail_on_status(const fail_on *wanted, const verdict *reached, failure *why) {
    bool asks_of_connection = wanted->any_fault;
    bool asks_of_movement = wanted->any_fault;
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        bool has_fault = verdict_count(reached, kind, FINDING_FAULT) > 0;
        bool has_note = verdict_count(reached, kind, FINDING_NOTE) > 0;
        if ((has_fault && wanted->any_fault) || ((has_fault || has_note) && wanted->kinds[kind])) {
            return EXIT_MATCHED;
        }
        bool is_of_connection = kind == FINDING_HANDSHAKE || kind == FINDING_STALLED;
        asks_of_connection |= wanted->kinds[kind] && is_of_connection;
        asks_of_movement |= wanted->kinds[kind] && !is_of_connection;
    }
    bool saw_movement = verdict_has_checked(reached, true);
    bool saw_connection = reached->checks[CHECK_CONNECTION].checked > 0;
    if ((asks_of_connection || asks_of_movement) && !(asks_of_movement && saw_movement) &&
        !(asks_of_connection && saw_connection)) {
        fail(why, "there was nothing to check for what --fail-on names, so this is no pass");
        return EXIT_TROUBLE;
    }
    if (asks_of_movement && !saw_movement) {
        notice("only the connection was checked: there was no movement to judge");
    }
    return EXIT_DONE;
}

bool verdict_is_shown(const pipeline_settings *settings) {
    return settings->screen.write && !settings->filter && !settings->columns;
}

void verdict_print(const verdict *reached, const scoreboard *scores, output_format format) {
    text out = {0};
    if (format == FORMAT_JSONL) {
        verdict_add_jsonl(reached, &out);
        verdict_add_remarks_jsonl(reached, NULL, &out);
        if (scores) {
            scoreboard_add_jsonl(scores, NULL, &out);
        }
    } else {
        verdict_add_text(reached, standard_output_width(), &out);
        if (scores) {
            scoreboard_add_text(scores, &out);
        }
        verdict_add_counts(reached, "\n", &out);
    }
    standard_output_take(&out);
}
