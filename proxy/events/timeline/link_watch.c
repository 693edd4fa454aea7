#include "proxy/events/timeline/link_watch.h"

#include <math.h>
#include <stdlib.h>

#include "protocol/transport/ordering.h"

/* Microseconds. Retail and ACE acknowledge every 2 s. ACE asks for a lost datagram only once two
 * later ones have come, which from an idle client takes 8 s. */
enum {
    FIRST_ACK_PATIENCE = 7000000,
    FROZEN_PATIENCE = 10000000,
    FROZEN_PATIENCE_IF_RESENT = 5000000,
    CROSSING = 250000, /* beyond the round trip, within which an ack and a datagram may cross */
    TRIP_WORTH_TELLING = 20000, /* a change of this, and of half the round trip */
};

enum { FROZEN_REPEATS = 3, FUTILE_RESENDS = 5 };

static void add_seconds(field_tree *details, const char *name, int64_t microseconds) {
    field_add_rounded(details, name, (double)microseconds / MICROSECONDS_PER_SECOND, 4);
}

static int64_t median(const int64_t *values, size_t count) {
    int64_t sorted[LINK_ECHO_MEMORY] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t at = i;
        for (; at > 0 && sorted[at - 1] > values[i]; at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = values[i];
    }
    return sorted[(count - 1) / 2];
}

static void add_trip(link_watch *self, reporter *report, round_trips *all, int64_t trip) {
    self->trips[all->count % LINK_ECHO_MEMORY] = trip;
    all->least = all->count == 0 || trip < all->least ? trip : all->least;
    all->most = trip > all->most ? trip : all->most;
    all->sum += (double)trip;
    all->count++;
    int64_t usual =
        median(self->trips, all->count < LINK_ECHO_MEMORY ? (size_t)all->count : LINK_ECHO_MEMORY);
    self->state.has_round_trip = true;
    self->state.round_trip = usual;
    int64_t change = llabs(usual - self->told_trip);
    if (all->count == 1 || (all->count >= LINK_ECHO_MEMORY && change > TRIP_WORTH_TELLING &&
                            change > (usual < self->told_trip ? usual : self->told_trip) / 2)) {
        self->told_trip = usual;
        add_seconds(reporter_start_transport(report, "round-trip"), "seconds", usual);
        reporter_send_transport(report);
    }
}

static void note_echo_request(link_watch *self, const packet *parsed, int64_t t) {
    byte_reader request = packet_option(parsed, PACKET_ECHO_REQUEST);
    const uint8_t *time = read_bytes(&request, 4);
    if (time && isfinite(load_f32(time))) {
        self->echoes[self->echo_count++ % LINK_ECHO_MEMORY] = (link_echo){load_u32(time), t, true};
        self->state.echo_count++;
        self->state.echo_client_time = load_f32(time);
        self->state.echo_t = t;
    }
}

/* Turbine's servers say how long they held the request. ACE answers at once, and puts the
 * difference of the two clocks there. An echo that had to be resent measures nothing. */
static void note_echo(link_watch *self, reporter *report, const packet *parsed, round_trips *all) {
    bool is_request = report->stamp.direction == TO_SERVER;
    bool is_resent = parsed->header.flags & PACKET_RETRANSMISSION;
    if (is_request && !is_resent) {
        note_echo_request(self, parsed, report->stamp.t);
        return;
    }
    byte_reader echo =
        packet_option(parsed, is_request ? PACKET_ECHO_REQUEST : PACKET_ECHO_RESPONSE);
    uint32_t client_time = read_u32(&echo);
    for (size_t i = 0; i < LINK_ECHO_MEMORY && !echo.failed; i++) {
        link_echo *asked = &self->echoes[i];
        if (asked->is_awaited && asked->client_time == client_time) {
            asked->is_awaited = false;
            int64_t trip = report->stamp.t - asked->asked_at;
            double held = (double)read_f32(&echo) * MICROSECONDS_PER_SECOND;
            if (!is_resent) {
                add_trip(self, report, all,
                         held > 0 && held < (double)trip ? trip - (int64_t)held : trip);
            }
            return;
        }
    }
}

static void note_ack(link_acks *acks, reporter *report, uint32_t number, uint32_t other_highest) {
    if (!acks->has_any || ordering_is_before(acks->number, number)) {
        *acks = (link_acks){.has_any = true, .number = number};
    }
    if (number != acks->number || !ordering_is_before(number, other_highest) ||
        other_highest <= 1) {
        return;
    }
    acks->frozen_since = acks->repeats++ == 0 ? report->stamp.t : acks->frozen_since;
    int64_t frozen = report->stamp.t - acks->frozen_since;
    if (!acks->is_told && acks->repeats >= FROZEN_REPEATS &&
        frozen >= (acks->resends >= FUTILE_RESENDS ? FROZEN_PATIENCE_IF_RESENT : FROZEN_PATIENCE)) {
        acks->is_told = true;
        field_tree *details = reporter_start_transport(report, "frozen-ack");
        field_add_integer(details, "ack", number);
        field_add_integer(details, "sent_up_to", other_highest);
        add_seconds(details, "seconds", frozen);
        field_add_integer(details, "requests", acks->requests);
        field_add_integer(details, "resends", acks->resends);
        reporter_send_transport(report);
    }
}

/* The capture shows no gap where a datagram is lost between it and the server. Only this does. */
static void note_server_ack(link_watch *self, int64_t t, uint32_t number, uint32_t client_highest) {
    int64_t waited = t - self->sent_at[(number + 1) % LINK_SENT_MEMORY];
    if (ordering_is_before(number, client_highest) && waited > self->state.round_trip + CROSSING) {
        self->state.overdue_t = t;
    }
}

static void note_requests(link_acks *acks, const packet *parsed) {
    byte_reader wanted = packet_option(parsed, PACKET_REQUEST_RETRANSMIT);
    for (uint32_t count = read_u32(&wanted); count > 0 && !wanted.failed; count--) {
        acks->requests += read_u32(&wanted) == acks->number + 1;
    }
}

/* Only where the server's acks are there, since a capture may have been stripped of all. */
static void miss_first_ack(link_watch *self, reporter *report) {
    link_acks *acks = &self->acks[TO_SERVER];
    int64_t waited = report->stamp.t - self->first_keyed_at;
    if (!acks->has_any && !acks->is_told && self->acks[TO_CLIENT].has_any &&
        self->has_first_keyed && waited > FIRST_ACK_PATIENCE) {
        acks->is_told = true;
        add_seconds(reporter_start_mistake(report, "no-ack"), "seconds", waited);
        reporter_send_transport(report);
    }
}

void link_watch_note(link_watch *self, reporter *report, const packet *parsed,
                     uint32_t other_highest, session_summary *summary) {
    direction way = report->stamp.direction;
    uint32_t flags = parsed->header.flags;
    link_acks *others = &self->acks[way == TO_SERVER ? TO_CLIENT : TO_SERVER];
    others->resends +=
        (flags & PACKET_RETRANSMISSION) && parsed->header.sequence == others->number + 1;
    if (flags & (PACKET_ECHO_REQUEST | PACKET_ECHO_RESPONSE)) {
        note_echo(self, report, parsed, &summary->round_trip);
    }
    if (flags & PACKET_REQUEST_RETRANSMIT) {
        note_requests(&self->acks[way], parsed);
    }
    if (flags & PACKET_ACK) {
        byte_reader ack = packet_option(parsed, PACKET_ACK);
        uint32_t number = read_u32(&ack);
        note_ack(&self->acks[way], report, number, other_highest);
        if (way == TO_CLIENT) {
            note_server_ack(self, report->stamp.t, number, other_highest);
        }
    }
    if (way == TO_SERVER && (flags & PACKET_KEYED)) {
        self->sent_at[parsed->header.sequence % LINK_SENT_MEMORY] = report->stamp.t;
    }
    if (way == TO_SERVER && summary->saw_handshake) {
        miss_first_ack(self, report);
    } else if (way == TO_CLIENT && (flags & PACKET_KEYED) && !self->has_first_keyed) {
        self->has_first_keyed = true;
        self->first_keyed_at = report->stamp.t;
    }
}
