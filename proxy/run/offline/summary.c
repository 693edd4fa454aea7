#include "proxy/run/offline/summary.h"

#include <stdlib.h>

#include "proxy/run/offline/summary_forms.h"
#include "proxy/support/base/memory.h"

void summary_note_session(void *context, const session_summary *ended) {
    capture_summary *summary = context;
    if (ended->number > LISTED_SESSION_LIMIT) {
        return;
    }
    /* Sessions end in any order, but every number is taken in the end. */
    summary->sessions = memory_grow(summary->sessions, &summary->session_capacity, ended->number,
                                    sizeof *summary->sessions);
    summary->sessions[ended->number - 1] = *ended;
    if (ended->number > summary->session_count) {
        summary->session_count = ended->number;
    }
}

void summary_free(capture_summary *summary) {
    free(summary->sessions);
}

static int commonest_first(const void *first, const void *second) {
    const message_count *a = first;
    const message_count *b = second;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->name, b->name);
}

message_count *summary_count_messages(const capture_summary *summary) {
    size_t types = catalogue_size(summary->layouts);
    message_count *counts = memory_new(types + 2, sizeof *counts);
    for (size_t i = 0; i < types; i++) {
        counts[i] =
            (message_count){catalogue_type(summary->layouts, i)->name, summary->totals->by_type[i]};
    }
    counts[types] = (message_count){"Unknown", summary->totals->unknown};
    qsort(counts, types + 1, sizeof *counts, commonest_first);
    return counts;
}

bool summary_next_character(const char **at, const char **name, size_t *size) {
    *name = *at;
    *size = strcspn(*at, "\n");
    *at += *size + ((*at)[*size] == '\n');
    return *at != *name;
}
