#include <stdlib.h>

#include "proxy/run/offline/summary_forms.h"
#include "proxy/support/base/json.h"

static void add_count(text *out, const char *key, uint64_t count) {
    json_key(out, key);
    text_add_unsigned(out, count);
}

static void add_health(text *out, const health *counts) {
    add_count(out, "datagrams", counts->datagrams);
    add_count(out, "bytes", counts->bytes);
    add_count(out, "messages", counts->messages);
    add_count(out, "decoded", counts->decoded);
    add_count(out, "errors", counts->errors);
    json_open(out, "checksums", '{');
    add_count(out, "verified", counts->verified);
    add_count(out, "unverified", counts->unverified);
    add_count(out, "bad", counts->bad_checksums);
    text_add_char(out, '}');
    json_open(out, "transport", '{');
    add_count(out, "retransmissions", counts->retransmissions);
    add_count(out, "duplicates", counts->duplicates);
    add_count(out, "gaps", counts->gaps);
    add_count(out, "lost", counts->lost);
    add_count(out, "incomplete", counts->incomplete);
    text_add_char(out, '}');
}

static void add_session(text *out, const session_summary *session) {
    json_open(out, NULL, '{');
    add_count(out, "session", session->number);
    add_count(out, "login", session->login);
    json_string(out, "client", endpoint_format(&session->client).text);
    json_string(out, "server", endpoint_format(&session->server).text);
    json_seconds(out, "from", session->first_t);
    json_seconds(out, "to", session->last_t);
    json_bool(out, "handshake", session->saw_handshake);
    if (session->player) {
        json_id(out, "player", session->player);
    }
    json_open(out, "characters", '[');
    const char *name;
    size_t size;
    for (const char *at = session->characters; summary_next_character(&at, &name, &size);) {
        json_separate(out);
        json_quote(out, name, size);
    }
    text_add_char(out, ']');
    const round_trips *trips = &session->round_trip;
    if (trips->count > 0) {
        json_open(out, "round_trip", '{');
        json_seconds(out, "mean", (int64_t)(trips->sum / (double)trips->count));
        json_seconds(out, "least", trips->least);
        json_seconds(out, "most", trips->most);
        add_count(out, "echoes", trips->count);
        text_add_char(out, '}');
    }
    add_health(out, &session->health);
    text_add_char(out, '}');
}

void summary_add_json(text *out, const capture_summary *summary) {
    const capture_totals *totals = summary->totals;
    json_open_line(out, "summary");
    json_string(out, "file", summary->file);
    json_seconds(out, "time", totals->first_time);
    json_seconds(out, "duration", totals->last_t);
    add_health(out, &totals->health);
    add_count(out, "unrelated", totals->unrelated);
    if (summary->problem) {
        json_string(out, "problem", summary->problem);
    }

    add_count(out, "session_count", totals->sessions);
    json_open(out, "sessions", '[');
    for (size_t i = 0; i < summary->session_count; i++) {
        add_session(out, &summary->sessions[i]);
    }
    text_add_char(out, ']');

    json_open(out, "counts", '{');
    message_count *counts = summary_count_messages(summary);
    for (const message_count *each = counts; each->count > 0; each++) {
        add_count(out, each->name, each->count);
    }
    free(counts);
    text_add(out, "}}\n");
}
