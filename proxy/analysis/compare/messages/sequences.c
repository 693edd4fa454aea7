#include "proxy/analysis/compare/messages/sequences.h"

#include "protocol/transport/checksum.h"
#include "proxy/analysis/compare/messages/counters.h"

/* Messages in a row. Two threads that number theirs and then race to send give one or two. */
enum { LASTING_SETBACK = 2 * CHECK_HABIT };

/* Players and creatures are counted from different bases, which the top bits tell apart. */
static sequence_slot *slot_of(sequence_watch *self, uint32_t object) {
    return &self->slots[(object ^ object >> 24) % SEQUENCE_SLOTS];
}

void sequences_forget(sequence_watch *self, uint32_t object) {
    if (slot_of(self, object)->object == object) {
        *slot_of(self, object) = (sequence_slot){0};
    }
}

static void name_counter(check_context *context, const wire_message *given, answer_kind kind,
                         uint16_t from, const sequence_counter *now, bool is_doubled) {
    static const char *const names[] = {"movement_sequence", "position_sequence",
                                        "vector_sequence"};
    if (is_doubled &&
        line_writer_has_named(context->out, given->object_id, FINDING_SEQUENCE, FINDING_FAULT)) {
        return;
    }
    position place = {CELL_NONE, FRAME_IDENTITY};
    if (given->has_position) {
        read_position(given->position, &place, &(failure){0});
    }
    sighted_message seen = check_sighting(context, place);
    bool is_fault = from == now->value ? !is_doubled : now->ignored == LASTING_SETBACK;
    counters_describe(context, is_fault ? FINDING_FAULT : FINDING_NOTE, BLAME_SERVER, &seen,
                      names[kind], from, now->value);
    if (is_fault && from != now->value) {
        text_printf(&context->out->finding.summary, "That is %u in a row since. ", now->ignored);
    }
    finding_cause(&context->out->finding, is_doubled ? "doubled" : "");
    text_add(&context->out->finding.summary,
             is_doubled ? "The same message was sent twice, and a client ignores the second."
                        : "A client ignores a message whose number is not newer, so keep one "
                          "counter for each object and raise it for every message.");
    line_writer_add_finding(context->out, given->object_id);
}

bool sequences_check(sequence_watch *self, check_context *context, const wire_message *given,
                     answer_kind kind) {
    const wire_sequences *all = &given->sequences;
    const uint16_t values[] = {all->movement, all->position, all->vector};
    const event *moment = &context->out->moment;
    sequence_slot *slot = slot_of(self, given->object_id);
    if (slot->object != given->object_id || slot->instance != all->instance) {
        *slot = (sequence_slot){.object = given->object_id, .instance = all->instance};
    }
    sequence_counter *last = &slot->counters[kind];
    sequence_counter now = {.is_known = true,
                            .value = values[kind],
                            .peak = values[kind],
                            .packet = moment->packet,
                            .content =
                                checksum_hash(moment->message->bytes, moment->message->size)};
    /* An excerpt may leave out the CreateObject after which another's counter starts again. */
    server_kind server = server_traits_kind(&context->link.server);
    bool has_lasted = context->link.is_whole ? server != SERVER_COMPUTES
                                             : server == SERVER_ACE &&
                                                   given->object_id == context->player->follower.id;
    if (last->is_known && has_lasted && wire_stamp_is_newer(last->peak, now.value)) {
        now.peak = last->peak;
        now.ignored = last->ignored + !moment->late;
    }
    if (now.ignored == LASTING_SETBACK && !moment->late) {
        name_counter(context, given, kind, now.peak, &now, false);
        *last = now;
        return true;
    }
    if (!last->is_known || wire_stamp_is_newer(now.value, last->value)) {
        line_writer_count_check(context->out, CHECK_SERVER_SEQUENCES, NULL);
        *last = now;
        return true;
    }
    line_writer_count_check(context->out, CHECK_SERVER_SEQUENCES,
                            moment->late ? CHECK_LINK_TROUBLE : NULL);
    /* Turbine's servers packed a datagram in any order, and now and then sent an old position. */
    bool is_setback = now.value != last->value;
    if (moment->late ||
        (is_setback && (now.packet == last->packet ||
                        (server_traits_kind(&context->link.server) == SERVER_COMPUTES &&
                         ++last->setbacks <= 2 * CHECK_HABIT)))) {
        return false;
    }
    name_counter(context, given, kind, last->value, &now, now.content == last->content);
    *last = now;
    return !is_setback;
}
