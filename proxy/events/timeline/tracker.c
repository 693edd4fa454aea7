#include "proxy/events/timeline/tracker.h"

#include <stdlib.h>

#include "proxy/events/timeline/clock.h"
#include "proxy/events/timeline/relogin.h"
#include "proxy/events/timeline/roster.h"
#include "proxy/events/timeline/sides.h"
#include "proxy/support/base/memory.h"
#include "proxy/traffic/record/redactor.h"

enum {
    /* The ports of retail's servers, which ACE's usual pair is among. */
    USUAL_FIRST_PORT = 9000,
    USUAL_LAST_PORT = 9013,
    WAITING_LIMIT = 64,              /* datagrams whose side is not yet clear */
    WAITING_SIZE_LIMIT = 1500,       /* bytes in one of them */
    FRAGMENT_MEMORY_LIMIT = 8 << 20, /* bytes of unfinished messages, over all sessions */
};

/* In microseconds. */
static const int64_t SWEEP_INTERVAL = 10LL * MICROSECONDS_PER_SECOND;
static const int64_t SILENCE_AFTER_DISCONNECT = 60LL * MICROSECONDS_PER_SECOND;
static const int64_t SILENCE_LIMIT = 3600LL * MICROSECONDS_PER_SECOND;

typedef struct waiting_datagram {
    datagram seen;
    int64_t t;
    uint8_t bytes[WAITING_SIZE_LIMIT];
} waiting_datagram;

struct tracker {
    tracker_settings settings;
    session_tools tools;
    roster open;
    redactor secrets;
    capture_totals totals;
    health ended; /* the counts of the sessions that are over */
    size_t bytes_held;

    bool started;
    timeline_clock clock; /* moved by the game's datagrams alone */
    int64_t next_sweep;

    waiting_datagram waiting[WAITING_LIMIT]; /* a ring; a free slot has no bytes */
    size_t waiting_next;
};

tracker *tracker_create(const tracker_settings *settings) {
    tracker *self = memory_new(1, sizeof *self);
    self->settings = *settings;
    self->totals.by_type = memory_new(catalogue_size(settings->layouts), sizeof(uint64_t));
    self->tools = (session_tools){
        .layouts = settings->layouts,
        .count_only = settings->count_only,
        .ignore_checksums = settings->ignore_checksums,
        .reporter = {.out = settings->out, .keep_secrets = settings->keep_secrets},
        .totals = &self->totals,
    };
    self->tools.reporter.stamp.file = settings->file;
    return self;
}

void tracker_destroy(tracker *self) {
    while (self->open.count > 0) {
        roster_close(&self->open, self->open.sessions[self->open.count - 1]);
    }
    id_map_free(&self->open.routes);
    field_tree_free(&self->tools.reporter.tree);
    field_tree_free(&self->tools.message_tree);
    redactor_free(&self->secrets);
    free(self->tools.pieces.pieces);
    free(self->totals.by_type);
    free(self);
}

static void advance_clock(tracker *self, const datagram *seen) {
    timeline_clock_advance(&self->clock, seen->time);
    self->totals.last_t = self->clock.t;
}

int64_t tracker_t_of(const tracker *self, int64_t time) {
    return self->started && time > self->clock.origin ? time - self->clock.origin : 0;
}

/* Returns the `t` that it gave, which for a datagram that was held back may be later than its own.
 */
static int64_t stamp_time(tracker *self, int64_t time, int64_t t) {
    event *stamp = &self->tools.reporter.stamp;
    stamp->time = time;
    stamp->t = t > stamp->t ? t : stamp->t;
    return stamp->t;
}

static void stamp(tracker *self, session *whose, uint64_t frame, direction way) {
    event *stamp = &self->tools.reporter.stamp;
    stamp->session = whose->summary.number;
    stamp->login = whose->chain->number;
    stamp->objects = &whose->chain->lookup;
    stamp->link = &whose->link.state;
    stamp->packet = frame;
    stamp->direction = way;
}

static void abandon_fragments(tracker *self, session *whose) {
    stamp(self, whose, 0, DIRECTION_UNKNOWN);
    self->bytes_held -= session_bytes_held(whose);
    session_abandon_fragments(whose, &self->tools);
}

/* `reason` is NULL when it is the capture that ends. */
static void end_session(tracker *self, session *ended, const char *reason) {
    abandon_fragments(self, ended);
    if (reason) {
        stamp(self, ended, 0, DIRECTION_UNKNOWN);
        reporter *report = &self->tools.reporter;
        field_add_text(reporter_start_transport(report, "session-end"), "reason", reason);
        report->stamp.ends_login = ended->chain->users == 1;
        reporter_send_transport(report);
        report->stamp.ends_login = false;
    }
    health_add(&self->ended, &ended->summary.health);
    if (self->settings.session_ended) {
        self->settings.session_ended(self->settings.session_context, &ended->summary);
    }
    roster_close(&self->open, ended);
}

static void end_silent_sessions(tracker *self) {
    self->next_sweep = self->totals.last_t + SWEEP_INTERVAL;
    for (size_t i = 0; i < self->open.count;) {
        session *each = self->open.sessions[i];
        int64_t limit = each->disconnected ? SILENCE_AFTER_DISCONNECT : SILENCE_LIMIT;
        if (self->totals.last_t - each->summary.last_t > limit) {
            end_session(self, each, each->disconnected ? "disconnected" : "silent");
        } else {
            i++;
        }
    }
}

static void limit_fragment_memory(tracker *self) {
    while (self->bytes_held > FRAGMENT_MEMORY_LIMIT) {
        session *greediest = self->open.sessions[0];
        for (size_t i = 1; i < self->open.count; i++) {
            if (session_bytes_held(self->open.sessions[i]) > session_bytes_held(greediest)) {
                greediest = self->open.sessions[i];
            }
        }
        abandon_fragments(self, greediest);
    }
}

static void deliver(tracker *self, roster_match to, const datagram *seen, int64_t t,
                    const packet *parsed, packet_problem problem) {
    t = stamp_time(self, seen->time, t);
    session_summary *summary = &to.session->summary;
    summary->first_t = summary->health.datagrams == 0 ? t : summary->first_t;
    summary->last_t = t;
    if (self->settings.datagram_placed) {
        session_placement where = {summary->number, to.direction, summary->last_t,
                                   summary->server.port, summary->login};
        self->settings.datagram_placed(self->settings.placement_context, seen, &where);
    }
    stamp(self, to.session, seen->packet, to.direction);
    self->tools.reporter.stamp.sender_clock = parsed->header.clock;
    self->bytes_held -= session_bytes_held(to.session);
    session_receive(to.session, &self->tools, seen, parsed, problem);
    self->bytes_held += session_bytes_held(to.session);
    limit_fragment_memory(self);
}

static void hold_back(tracker *self, const datagram *seen) {
    self->totals.unrelated++;
    if (seen->size > 0 && seen->size <= WAITING_SIZE_LIMIT) {
        waiting_datagram *slot = &self->waiting[self->waiting_next++ % WAITING_LIMIT];
        slot->seen = *seen;
        slot->t = tracker_t_of(self, seen->time);
        slot->seen.bytes = memcpy(slot->bytes, seen->bytes, seen->size);
    }
}

/* Delivers what was held back and now turns out to belong to a session. */
static void release_waiting(tracker *self) {
    for (size_t i = 0; i < WAITING_LIMIT; i++) {
        waiting_datagram *slot = &self->waiting[(self->waiting_next + i) % WAITING_LIMIT];
        datagram *held = &slot->seen;
        roster_match to = held->bytes ? roster_find(&self->open, held) : (roster_match){0};
        if (to.session) {
            packet parsed;
            packet_problem problem = packet_parse_leniently(&parsed, held->bytes, held->size);
            deliver(self, to, held, slot->t < self->clock.t ? slot->t : self->clock.t, &parsed,
                    problem);
            held->bytes = NULL;
            self->totals.unrelated--;
        }
    }
}

static void report_hand_over(tracker *self, session *opened, const datagram *seen, uint32_t from) {
    session_note_character(opened);
    stamp_time(self, seen->time, self->totals.last_t);
    stamp(self, opened, seen->packet, DIRECTION_UNKNOWN);
    reporter *report = &self->tools.reporter;
    endpoint_name server = endpoint_format(&opened->summary.server);
    field_tree *details = reporter_start_transport(report, "hand-over");
    field_add_integer(details, "from_session", from);
    field_add_text(details, "server", server.text);
    reporter_send_transport(report);
}

/* `replaced` is the session that had these addresses, or NULL. */
static roster_match open_session(tracker *self, const datagram *seen, const packet *parsed,
                                 direction way, session *replaced) {
    const session *referrer = roster_find_referrer(&self->open, seen, way, parsed);
    chain *joined = referrer ? referrer->chain : NULL;
    uint32_t from = 0;
    if (joined) {
        from = joined->is_referred ? joined->referrer : referrer->summary.number;
        joined->is_referred = false;
        joined->users++;
    }
    former_session former = {0};
    if (replaced) {
        advance_clock(self, seen);
        stamp_time(self, seen->time, self->totals.last_t);
        former = relogin_remember(replaced);
        end_session(self, replaced, joined ? "handed over" : "new login");
    } else if (self->open.count == SESSION_LIMIT) {
        end_session(self, roster_most_dispensable(&self->open), "too many sessions");
    }
    session *opened = roster_open(&self->open, seen, way);
    opened->summary.number = ++self->totals.sessions;
    opened->chain = joined ? joined : chain_create(opened->summary.number);
    opened->summary.login = opened->chain->number;
    advance_clock(self, seen);
    if (joined) {
        report_hand_over(self, opened, seen, from);
    }
    release_waiting(self);
    opened->former = former;
    return (roster_match){opened, way};
}

/* The side that sent a datagram of no known session, or unknown if it may not be the game's. */
static direction side_of_stranger(const tracker *self, const datagram *seen) {
    packet strictly;
    const packet *parsed = &strictly;
    packet_problem problem = packet_parse(&strictly, seen->bytes, seen->size);
    unsigned told = self->settings.server_port;
    direction by_port = told ? sides_by_port(seen, told, told + 1)
                             : sides_by_port(seen, USUAL_FIRST_PORT, USUAL_LAST_PORT);
    bool is_cut = problem == PACKET_WRONG_SIZE && seen->missing > 0 &&
                  PACKET_HEADER_SIZE + (size_t)parsed->header.size == seen->size + seen->missing;
    bool plausible = problem != PACKET_TOO_SHORT && (problem != PACKET_WRONG_SIZE || is_cut) &&
                     problem != PACKET_UNKNOWN_FLAGS && parsed->header.flags != 0;
    if (!plausible) {
        return DIRECTION_UNKNOWN;
    }
    if (told) {
        return by_port;
    }
    direction by_content =
        problem == PACKET_OK ? sides_by_content(self->settings.layouts, parsed) : DIRECTION_UNKNOWN;
    return by_content != DIRECTION_UNKNOWN ? by_content : by_port;
}

static roster_match place(tracker *self, const datagram *seen, const packet *parsed,
                          packet_problem problem) {
    roster_match to = roster_find(&self->open, seen);
    if (to.session && problem == PACKET_OK && relogin_begins(to.session, to.direction, parsed)) {
        return open_session(self, seen, parsed, to.direction, to.session);
    }
    if (to.session) {
        return to;
    }
    byte_reader cookie = packet_option(parsed, PACKET_CONNECT_RESPONSE);
    if (!cookie.failed) {
        to = (roster_match){roster_find_by_cookie(&self->open, seen, read_u64(&cookie)), TO_SERVER};
    }
    direction way = to.session ? DIRECTION_UNKNOWN : side_of_stranger(self, seen);
    return way == DIRECTION_UNKNOWN ? to : open_session(self, seen, parsed, way, NULL);
}

uint32_t tracker_feed(tracker *self, const datagram *captured) {
    datagram kept =
        self->settings.keep_secrets ? *captured : redactor_pass(&self->secrets, captured);
    const datagram *seen = &kept;
    if (!self->started) {
        self->started = true;
        self->clock.origin = self->clock.former_origin = self->totals.first_time = seen->time;
    }
    packet parsed;
    packet_problem problem = packet_parse_leniently(&parsed, seen->bytes, seen->size);
    roster_match to = place(self, seen, &parsed, problem);
    if (!to.session) {
        hold_back(self, seen);
        return 0;
    }
    advance_clock(self, seen);
    deliver(self, to, seen, self->totals.last_t, &parsed, problem);
    if (self->totals.last_t >= self->next_sweep) {
        end_silent_sessions(self);
    }
    return to.session->summary.number;
}

void tracker_finish(tracker *self) {
    while (self->open.count > 0) {
        end_session(self, self->open.sessions[0], NULL);
    }
}

const capture_totals *tracker_totals(tracker *self) {
    self->totals.health = self->ended;
    for (size_t i = 0; i < self->open.count; i++) {
        health_add(&self->totals.health, &self->open.sessions[i]->summary.health);
    }
    return &self->totals;
}
