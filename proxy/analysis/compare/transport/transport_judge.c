#include "proxy/analysis/compare/transport/transport_judge.h"

#include <inttypes.h>

#include "proxy/support/base/field_text.h"

/* Microseconds. A server answers a ConnectResponse at once. */
enum { RESPONSE_PATIENCE = 3000000 };

static const char *sender_name(const event *moment) {
    return moment->direction == TO_SERVER ? "client" : "server";
}

static const char *receiver_name(const event *moment) {
    return moment->direction == TO_SERVER ? "server" : "client";
}

static uint64_t detail(const line_writer *out, const char *key) {
    return field_integer(field_find(out->moment.details, key), 0);
}

static double detail_seconds(const line_writer *out) {
    return field_number(field_find(out->moment.details, "seconds"), 0);
}

static void copy_detail(line_writer *out, const char *key) {
    const field *found = field_find(out->moment.details, key);
    if (found) {
        field_add(&out->finding.tree, *found);
    }
}

/* Blames the sender of the moment's datagram. */
static finding *start(line_writer *out, finding_kind kind, finding_severity severity,
                      const char *cause) {
    finding *found = &out->finding;
    finding_start(found, kind, severity, (position){.cell = CELL_NONE});
    finding_blame(found, out->moment.direction == TO_SERVER ? BLAME_CLIENT : BLAME_SERVER);
    finding_cause(found, cause);
    if (kind == FINDING_HANDSHAKE) {
        field_add_text(&found->tree, "mistake", cause);
    }
    return found;
}

static void name_checksum(line_writer *out) {
    static const struct {
        const char *mistake, *words;
    } forms[] = {
        {"swapped-seeds", "has swapped the two seeds"},
        {"wrong-keys", "keys its checksums wrongly"},
        {"payload-hash", "hashes the payload wrongly"},
        {"header-hash", "hashes the header wrongly"},
        {"checksum", "has a wrong checksum from the start"},
    };
    size_t i = 0;
    while (i + 1 < sizeof forms / sizeof *forms &&
           !event_detail_is(&out->moment, "mistake", forms[i].mistake)) {
        i++;
    }
    finding *found = start(out, FINDING_HANDSHAKE, FINDING_FAULT, forms[i].mistake);
    text_printf(&found->summary,
                "The %s %s, so the %s drops its datagrams: ", sender_name(&out->moment),
                forms[i].words, receiver_name(&out->moment));
    text_add_field(&found->summary, field_find(out->moment.details, "how"));
    text_add_char(&found->summary, '.');
    char sent[16];
    char expected[16];
    snprintf(sent, sizeof sent, "0x%08" PRIX64, detail(out, "sent"));
    snprintf(expected, sizeof expected, "0x%08" PRIX64, detail(out, "expected"));
    finding_add_mismatch(found, "checksum", sent, expected);
    copy_detail(out, "sequence");
    copy_detail(out, "header_hash");
    copy_detail(out, "payload_hash");
    copy_detail(out, "key");
    line_writer_add_finding(out, 0);
}

static void name_no_ack(line_writer *out) {
    finding *found = start(out, FINDING_HANDSHAKE, FINDING_FAULT, "no-ack");
    text_printf(
        &found->summary,
        "The client never acknowledges: no Ack in the %.0f s since the handshake, where retail "
        "sends one every 2 s. The server must keep all that it sent.",
        detail_seconds(out));
    copy_detail(out, "seconds");
    line_writer_add_finding(out, 0);
}

static void name_quirk(line_writer *out) {
    finding *found = start(out, FINDING_HANDSHAKE, FINDING_NOTE, "quirk");
    bool is_keyed = detail(out, "keyed_without_number");
    text_printf(&found->summary, "The %s sends %s", sender_name(&out->moment),
                is_keyed ? "acks that are keyed and numbered 0" : "datagrams");
    if (detail(out, "spare_bytes") > 0) {
        text_printf(&found->summary, ", with %" PRIu64 " spare bytes", detail(out, "spare_bytes"));
    }
    text_printf(&found->summary, ". Retail does not, but ACE accepts them%s.",
                is_keyed ? "; each that is lost costs one of the 256 keys that ACE will skip" : "");
    copy_detail(out, "keyed_without_number");
    copy_detail(out, "spare_bytes");
    line_writer_add_finding(out, 0);
}

static void name_stall(line_writer *out) {
    const event *moment = &out->moment;
    finding *found = start(out, FINDING_STALLED, FINDING_FAULT, sender_name(moment));
    uint64_t ack = detail(out, "ack");
    uint64_t requests = detail(out, "requests");
    uint64_t resends = detail(out, "resends");
    text_printf(&found->summary,
                "The %s's ack has frozen at %" PRIu64
                " for %.0f s, while the %s has sent up to %" PRIu64 ". ",
                sender_name(moment), ack, detail_seconds(out), receiver_name(moment),
                detail(out, "sent_up_to"));
    if (resends > 0) {
        finding_blame(found, BLAME_LINK);
        text_printf(
            &found->summary, "Datagram %" PRIu64 " was resent %" PRIu64 " time%s in vain%s.",
            ack + 1, resends, resends == 1 ? "" : "s",
            moment->direction == TO_CLIENT
                ? "; ACE does this for good once a bare ack overtakes the datagram with its number"
                : "");
    } else if (requests > 0) {
        finding_blame(found, moment->direction == TO_SERVER ? BLAME_SERVER : BLAME_CLIENT);
        text_printf(&found->summary,
                    "It asks for datagram %" PRIu64 ", which the %s never resends.", ack + 1,
                    receiver_name(moment));
    } else {
        text_printf(&found->summary, "It never asks for datagram %" PRIu64 ".", ack + 1);
    }
    static const char *const keys[] = {"ack", "sent_up_to", "seconds", "requests", "resends", NULL};
    for (const char *const *key = keys; *key; key++) {
        copy_detail(out, *key);
    }
    line_writer_add_finding(out, 0);
}

/* Its time is the present, since lines never go back. */
static void name_response(line_writer *out, const transport_pending *wrong, bool was_accepted) {
    event present = out->moment;
    out->moment = wrong->moment;
    out->moment.t = present.t;
    out->moment.time = present.time;
    finding *found = start(out, FINDING_HANDSHAKE, was_accepted ? FINDING_NOTE : FINDING_FAULT,
                           wrong->is_port ? "wrong-port" : "wrong-cookie");
    char sent[24];
    char expected[24];
    snprintf(sent, sizeof sent, wrong->is_port ? "%" PRIu64 : "0x%016" PRIX64, wrong->sent);
    snprintf(expected, sizeof expected, wrong->is_port ? "%" PRIu64 : "0x%016" PRIX64,
             wrong->expected);
    text_printf(
        &found->summary,
        wrong->is_port
            ? "The client sends its ConnectResponse to the wrong port: the first, %s, and not the "
              "second, %s. "
            : "The client's ConnectResponse has the cookie %s, and not the ConnectRequest's %s. ",
        sent, expected);
    text_add(&found->summary,
             was_accepted ? "The session goes on all the same." : "The server never answers it.");
    finding_add_mismatch(found, wrong->is_port ? "port" : "cookie", sent, expected);
    line_writer_add_finding(out, 0);
    out->moment = present;
}

static void settle(transport_judge *self, line_writer *out, bool is_over) {
    const event *now = &out->moment;
    size_t kept = 0;
    for (size_t i = 0; i < self->pending_count; i++) {
        const transport_pending *each = &self->pending[i];
        bool was_accepted =
            !is_over && now->session == each->moment.session && now->type == EVENT_MESSAGE;
        if (was_accepted || is_over || now->t - each->moment.t > RESPONSE_PATIENCE) {
            name_response(out, each, was_accepted);
        } else {
            self->pending[kept++] = *each;
        }
    }
    self->pending_count = kept;
}

static void take_mistake(transport_judge *self, line_writer *out) {
    bool is_port = event_detail_is(&out->moment, "mistake", "wrong-port");
    if (is_port || event_detail_is(&out->moment, "mistake", "wrong-cookie")) {
        if (self->pending_count == TRANSPORT_PENDING_LIMIT) {
            settle(self, out, true);
        }
        transport_pending *added = &self->pending[self->pending_count++];
        *added =
            (transport_pending){out->moment, is_port, detail(out, "sent"), detail(out, "expected")};
        added->moment.objects = NULL;
    } else if (event_detail_is(&out->moment, "mistake", "no-ack")) {
        name_no_ack(out);
    } else {
        name_checksum(out);
    }
}

void transport_judge_accept(transport_judge *self, line_writer *out) {
    const event *moment = &out->moment;
    settle(self, out, false);
    if (moment->type == EVENT_MESSAGE) {
        bool is_known = moment->checksum != CHECKSUM_UNVERIFIED;
        line_writer_count_check(
            out, CHECK_CONNECTION,
            is_known ? NULL : "the handshake's seeds, or part of the datagram, were not captured");
    } else if (event_detail_is(moment, "kind", "mistake")) {
        line_writer_count_check(out, CHECK_CONNECTION, NULL);
        take_mistake(self, out);
    } else if (event_detail_is(moment, "kind", "quirk")) {
        name_quirk(out);
    } else if (event_detail_is(moment, "kind", "frozen-ack")) {
        name_stall(out);
    }
}

void transport_judge_finish(transport_judge *self, line_writer *out) {
    settle(self, out, true);
}
