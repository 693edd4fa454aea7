#include "proxy/run/convert/scrub.h"

#include <stdlib.h>

#include "protocol/transport/checksum.h"
#include "protocol/transport/login.h"
#include "proxy/events/rewrite/window.h"
#include "proxy/run/convert/scrub_message.h"
#include "proxy/run/convert/stand_ins.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/files/spool.h"
#include "proxy/traffic/record/redactor.h"

/* Where the IPv4 address lies in the two optional headers that have one. */
enum { LOGON_ADDRESS_AT = 4, REFERRAL_ADDRESS_AT = 12, IPV4_SIZE = 4 };

struct scrubber {
    message_scrubber messages;
    uint16_t server_port;
    stand_ins addresses;
    redactor learning;
    spool first_pass;
    text record;

    redactor passwords;
    placed_sink out;
};

scrubber *scrub_create(const catalogue *layouts, uint16_t server_port) {
    scrubber *self = memory_new(1, sizeof *self);
    self->messages.layouts = layouts;
    self->server_port = server_port;
    return self;
}

void scrub_destroy(scrubber *self) {
    if (self) {
        secrets_free(&self->messages.known);
        field_tree_free(&self->messages.tree);
        stand_ins_free(&self->addresses);
        redactor_free(&self->learning);
        redactor_free(&self->passwords);
        spool_free(&self->first_pass);
        text_free(&self->record);
        free(self);
    }
}

uint64_t scrub_blanked(const scrubber *self) {
    return self->messages.blanked;
}

/* Each run of letters that redaction overwrites may be an account or a password. */
static void learn_what_is_blanked(scrubber *self, const datagram *seen) {
    const uint8_t *blanked = redactor_pass(&self->learning, seen).bytes;
    size_t start = PACKET_HEADER_SIZE;
    for (size_t at = start; blanked != seen->bytes && at <= seen->size; at++) {
        if (at == seen->size || blanked[at] != '*' || seen->bytes[at] < ' ') {
            if (at - start >= SECRET_SUBSTRING_LENGTH) {
                secrets_learn(&self->messages.known, seen->bytes + start, at - start);
            }
            start = at + 1;
        }
    }
}

void scrub_learn_datagram(scrubber *self, const datagram *seen) {
    stand_ins_note(&self->addresses, &seen->source);
    stand_ins_note(&self->addresses, &seen->destination);
    learn_what_is_blanked(self, seen);
    packet parsed;
    login_request login;
    packet_parse(&parsed, seen->bytes, seen->size);
    if (parsed.header.flags & PACKET_LOGIN_REQUEST) {
        login_read(&parsed, &login); /* a malformed one still gives what came before the fault */
        login_text whole = {0};
        login_text secret = login_account_secret(seen->bytes, seen->size, &whole);
        login_text name = {whole.bytes, secret.size > 0 ? whole.size - secret.size - 1 : 0};
        const login_text texts[] = {login.account, name, secret, login.acting_as, login.password};
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            secrets_learn(&self->messages.known, texts[i].bytes, texts[i].size);
        }
    }
}

void scrub_learn_message(scrubber *self, const message *decoded) {
    scrub_learn_fields(&self->messages, decoded->fields);
}

static uint8_t *copy_into(text *room, const void *bytes, size_t size) {
    room->size = 0;
    text_add_bytes(room, bytes, size);
    return (uint8_t *)text_reserve(room, 1) - size;
}

bool scrub_add(scrubber *self, const placed_datagram *placed, failure *why) {
    copy_into(&self->record, placed, sizeof *placed);
    text_add_bytes(&self->record, placed->seen.bytes, placed->seen.size);
    return spool_add(&self->first_pass, 0, self->record.bytes, self->record.size, why);
}

/* The second pass */

static void scrub_whole(void *context, splicer *into, const event *happened) {
    scrubber *self = context;
    size_t size = happened->message->size;
    uint8_t *bytes = copy_into(&self->record, happened->message->bytes, size);
    scrub_message(&self->messages, bytes, size, happened->direction);
    splicer_change(into, happened, bytes, size);
}

/* A piece of a message that never came whole, or a damaged copy of one that did. */
static void scrub_stray(void *context, uint8_t *data, const fragment *piece, direction way) {
    scrubber *self = context;
    if (piece->count == 1) {
        scrub_message(&self->messages, data, piece->size, way);
    } else {
        memset(data, 0, piece->size);
        self->messages.blanked++;
    }
}

static void blot_login_text(login_text name) {
    if (name.size > 0) {
        letters_blot((secret_letters){(uint8_t *)name.bytes, name.size, 1});
    }
}

static void scrub_login(const packet *parsed) {
    byte_reader whole = packet_option(parsed, PACKET_LOGIN_REQUEST);
    login_request login;
    if (login_read(parsed, &login)) {
        blot_login_text(login.account);
        blot_login_text(login.acting_as);
    } else if (!whole.failed) {
        memset((uint8_t *)whole.bytes, 0, whole.size);
    }
}

static void scrub_address_option(scrubber *self, const packet *parsed, packet_flag flag,
                                 size_t at) {
    byte_reader option = packet_option(parsed, flag);
    if (!option.failed) {
        endpoint where = {.version = 4};
        memcpy(where.address, option.bytes + at, IPV4_SIZE);
        stand_ins_replace(&self->addresses, &where);
        memcpy((uint8_t *)option.bytes + at, where.address, IPV4_SIZE);
    }
}

/* All that lies outside the messages. `parsed` points into a copy, which is ours to write on. */
static void scrub_envelope(void *context, const datagram *edited, const session_placement *label) {
    scrubber *self = context;
    placed_datagram placed = {*edited, *label};
    size_t size = edited->size;
    uint8_t *bytes = copy_into(&self->record, redactor_pass(&self->passwords, edited).bytes, size);
    placed.seen.bytes = bytes;
    packet parsed;
    uint32_t key = packet_parse(&parsed, bytes, size) == PACKET_TOO_SHORT ? 0 : packet_key(&parsed);
    stand_ins_replace(&self->addresses, &placed.seen.source);
    stand_ins_replace(&self->addresses, &placed.seen.destination);
    scrub_address_option(self, &parsed, PACKET_LOGON_SERVER_ADDRESS, LOGON_ADDRESS_AT);
    scrub_address_option(self, &parsed, PACKET_REFERRAL, REFERRAL_ADDRESS_AT);
    scrub_login(&parsed);
    if (parsed.fragments_end < size) {
        memset(bytes + parsed.fragments_end, 0, size - parsed.fragments_end);
        self->messages.blanked++;
    }
    packet_sign_as_is(bytes, size, key);
    self->out.accept(self->out.context, &placed);
}

static void feed_window(void *context, uint32_t tag, const uint8_t *record, size_t size) {
    (void)tag;
    (void)size;
    placed_datagram placed;
    memcpy(&placed, record, sizeof placed);
    placed.seen.bytes = record + sizeof placed;
    window_feed(context, &placed.seen, placed.where);
}

bool scrub_finish(scrubber *self, placed_sink out, failure *why) {
    if (self->messages.known.overflowed) {
        return fail(why, "cannot scrub more than %d letters of account names and passwords at once",
                    SECRET_LETTER_LIMIT);
    }
    self->out = out;
    edit_window *window = window_create(&(window_settings){
        self->messages.layouts, self->server_port, scrub_whole, scrub_stray, scrub_envelope, self});
    bool read_back = spool_drain(&self->first_pass, feed_window, window, why);
    window_close(window);
    return read_back;
}
