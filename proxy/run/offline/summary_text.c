#include <inttypes.h>
#include <stdlib.h>

#include "proxy/run/offline/summary_forms.h"
#include "proxy/support/base/number.h"
#include "proxy/support/base/unicode.h"

enum {
    SECONDS_PER_DAY = 86400,
    DAYS_PER_400_YEARS = 146097,
    ROW_NAME_LIMIT = 3, /* characters named on one row */
};

/* The game opened in 1999, so an earlier time is only a count from the start of a recording. */
static const int64_t EARLIEST_REAL_TIME = 900000000LL * MICROSECONDS_PER_SECOND;

typedef struct short_text {
    char text[48];
} short_text;

static int days_in_month(int64_t year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month] + (month == 1 && is_leap);
}

/* In UTC. gmtime() is not safe on threads, and its safe forms differ between systems. */
static short_text format_date(int64_t time) {
    short_text date = {"-"};
    if (time < EARLIEST_REAL_TIME) {
        return date;
    }
    int64_t days = time / MICROSECONDS_PER_SECOND / SECONDS_PER_DAY;
    int second = (int)(time / MICROSECONDS_PER_SECOND % SECONDS_PER_DAY);
    int64_t year = 1970 + days / DAYS_PER_400_YEARS * 400;
    int day = (int)(days % DAYS_PER_400_YEARS);
    int month = 0;
    while (day >= days_in_month(year, month)) {
        day -= days_in_month(year, month);
        month = (month + 1) % 12;
        year += month == 0;
    }
    snprintf(date.text, sizeof date.text, "%04d-%02d-%02d %02d:%02d:%02d", (int)year, month + 1,
             day + 1, second / 3600, second / 60 % 60, second % 60);
    return date;
}

static short_text format_duration(int64_t microseconds) {
    int64_t seconds = (microseconds + MICROSECONDS_PER_SECOND / 2) / MICROSECONDS_PER_SECOND;
    short_text duration;
    snprintf(duration.text, sizeof duration.text, "%" PRId64 ":%02d:%02d", seconds / 3600,
             (int)(seconds / 60 % 60), (int)(seconds % 60));
    return duration;
}

static void add_t(text *out, int64_t microseconds) {
    text_add_fixed(out, (double)microseconds / MICROSECONDS_PER_SECOND, 3);
}

static void add_name(text *out, const char *name) {
    text_add_printable(out, name, strlen(name));
}

static void add_session(text *out, const session_summary *session) {
    text_printf(out, "  session %-4" PRIu32 "%s to %s, t ", session->number,
                endpoint_format(&session->client).text, endpoint_format(&session->server).text);
    add_t(out, session->first_t);
    text_add(out, " to ");
    add_t(out, session->last_t);
    text_printf(out, ", %" PRIu64 " message%s%s\n", session->health.messages,
                session->health.messages == 1 ? "" : "s",
                session->saw_handshake ? "" : ", no handshake");
    if (session->login != session->number) {
        text_printf(out, "    handed over, in the login that session %" PRIu32 " began\n",
                    session->login);
    }
    const round_trips *trips = &session->round_trip;
    if (trips->count > 0) {
        text_printf(out, "    round trip %.1f ms (%.1f to %.1f, in %" PRIu64 " echo%s)\n",
                    trips->sum / (double)trips->count / 1000, (double)trips->least / 1000,
                    (double)trips->most / 1000, trips->count, trips->count == 1 ? "" : "es");
    }
    const char *name;
    size_t size;
    for (const char *at = session->characters; summary_next_character(&at, &name, &size);) {
        text_add(out, "    character ");
        text_add_printable(out, name, size);
        text_add_char(out, '\n');
    }
}

static void add_health(text *out, const capture_totals *totals) {
    const health *counts = &totals->health;
    text_printf(out, "  datagrams   %" PRIu64 " (%" PRIu64 " bytes)", counts->datagrams,
                counts->bytes);
    if (totals->unrelated > 0) {
        text_printf(out, ", besides %" PRIu64 " unrelated", totals->unrelated);
    }
    text_printf(out, "\n  messages    %" PRIu64 " (%" PRIu64 " decoded to the last byte)\n",
                counts->messages, counts->decoded);
    text_printf(out, "  errors      %" PRIu64 "\n", counts->errors);
    text_printf(out,
                "  checksums   %" PRIu64 " verified, %" PRIu64 " unverified, %" PRIu64 " bad\n",
                counts->verified, counts->unverified, counts->bad_checksums);
    text_printf(out,
                "  transport   retransmissions %" PRIu64 ", duplicates %" PRIu64 ", gaps %" PRIu64
                ", lost %" PRIu64 ", incomplete messages %" PRIu64 "\n",
                counts->retransmissions, counts->duplicates, counts->gaps, counts->lost,
                counts->incomplete);
}

static void add_message_counts(text *out, const capture_summary *summary) {
    message_count *counts = summary_count_messages(summary);
    for (const message_count *each = counts; each->count > 0; each++) {
        text_printf(out, "%s  %10" PRIu64 "  %s\n", each == counts ? "\n" : "", each->count,
                    each->name);
    }
    free(counts);
}

static void add_page(text *out, const capture_summary *summary) {
    const capture_totals *totals = summary->totals;
    add_name(out, summary->file);
    text_add(out, summary->problem ? " (damaged: what could be read)\n" : "\n");
    if (totals->first_time >= EARLIEST_REAL_TIME) {
        text_printf(out, "  start       %s UTC\n", format_date(totals->first_time).text);
    }
    text_printf(out, "  duration    %s (", format_duration(totals->last_t).text);
    add_t(out, totals->last_t);
    text_add(out, " s)\n");
    add_health(out, totals);
    for (size_t i = 0; i < summary->session_count; i++) {
        add_session(out, &summary->sessions[i]);
    }
    if (totals->sessions > summary->session_count) {
        text_printf(out, "  and %zu more sessions, beyond the limit of those listed\n",
                    totals->sessions - summary->session_count);
    }
    add_message_counts(out, summary);
    text_add_char(out, '\n');
}

void summary_add_heading(text *out) {
    text_printf(out, "%-19s %9s %8s %10s %10s %6s %6s  %s\n", "start (UTC)", "duration", "sessions",
                "datagrams", "messages", "errors", "lost", "file (characters)");
}

/* The first few different names, in brackets. */
static void add_row_characters(text *out, const capture_summary *summary) {
    const char *shown[ROW_NAME_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < summary->session_count; i++) {
        const char *at = summary->sessions[i].characters;
        const char *name;
        for (size_t size; summary_next_character(&at, &name, &size);) {
            size_t earlier = 0;
            while (earlier < count && strncmp(shown[earlier], name, size + 1) != 0) {
                earlier++;
            }
            if (earlier == ROW_NAME_LIMIT) {
                text_add(out, ", ...)");
                return;
            }
            if (earlier == count) {
                text_add(out, count == 0 ? " (" : ", ");
                text_add_printable(out, name, size);
                shown[count++] = name;
            }
        }
    }
    text_add(out, count > 0 ? ")" : "");
}

static void add_row(text *out, const capture_summary *summary) {
    const capture_totals *totals = summary->totals;
    const health *counts = &totals->health;
    text_printf(
        out, "%-19s %9s %8" PRIu32 " %10" PRIu64 " %10" PRIu64 " %6" PRIu64 " %6" PRIu64 "  ",
        format_date(totals->first_time).text, format_duration(totals->last_t).text,
        totals->sessions, counts->datagrams, counts->messages, counts->errors, counts->lost);
    add_name(out, summary->file);
    add_row_characters(out, summary);
    text_add_char(out, '\n');
}

void summary_add_capture(text *out, const capture_summary *summary, summary_style style) {
    if (style == SUMMARY_JSONL) {
        summary_add_json(out, summary);
    } else if (style == SUMMARY_ROW) {
        add_row(out, summary);
    } else {
        add_page(out, summary);
    }
}
