#include "proxy/run/convert/scrub.h"

#include <stdlib.h>

#include "protocol/transport/checksum.h"
#include "protocol/transport/login.h"
#include "proxy/run/convert/scrub_pieces.h"
#include "proxy/run/convert/stand_ins.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/files/spool.h"
#include "proxy/traffic/record/redactor.h"

/* Where the IPv4 address lies in the two optional headers that have one. */
enum { LOGON_ADDRESS_AT = 4, REFERRAL_ADDRESS_AT = 12, IPV4_SIZE = 4 };

/* A datagram that waits in the window, in case it holds a piece of a longer message. */
typedef struct held_datagram {
    struct held_datagram *next;
    placed_datagram placed;
    packet parsed;
    uint32_t key;
    uint8_t bytes[];
} held_datagram;

struct scrubber {
    message_scrubber messages;
    stand_ins addresses;
    redactor learning;
    spool first_pass;
    text record;

    redactor passwords;
    piece_table pieces;
    held_datagram *oldest;
    held_datagram *newest;
    size_t held_bytes;
    placed_sink out;
};

scrubber *scrub_create(const catalogue *layouts) {
    scrubber *self = memory_new(1, sizeof *self);
    self->messages.layouts = layouts;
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
        pieces_free(&self->pieces);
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

bool scrub_add(scrubber *self, const placed_datagram *placed, failure *why) {
    self->record.size = 0;
    text_add_bytes(&self->record, placed, sizeof *placed);
    text_add_bytes(&self->record, placed->seen.bytes, placed->seen.size);
    return spool_add(&self->first_pass, 0, self->record.bytes, self->record.size, why);
}

static uint8_t *writable(held_datagram *held, const uint8_t *inside) {
    return held->bytes + (inside - held->bytes);
}

static void blot_login_text(held_datagram *held, login_text name) {
    if (name.size > 0) {
        letters_blot((secret_letters){writable(held, name.bytes), name.size, 1});
    }
}

static void scrub_login(held_datagram *held) {
    byte_reader whole = packet_option(&held->parsed, PACKET_LOGIN_REQUEST);
    login_request login;
    if (login_read(&held->parsed, &login)) {
        blot_login_text(held, login.account);
        blot_login_text(held, login.acting_as);
    } else if (!whole.failed) {
        memset(writable(held, whole.bytes), 0, whole.size);
    }
}

static void scrub_address_option(scrubber *self, held_datagram *held, packet_flag flag, size_t at) {
    byte_reader option = packet_option(&held->parsed, flag);
    if (!option.failed) {
        endpoint where = {.version = 4};
        memcpy(where.address, option.bytes + at, IPV4_SIZE);
        stand_ins_replace(&self->addresses, &where);
        memcpy(writable(held, option.bytes + at), where.address, IPV4_SIZE);
    }
}

/* Zeroes whatever follows the last thing that could be parsed. */
static void blank_remainder(scrubber *self, held_datagram *held) {
    size_t parsed = held->parsed.fragments_end;
    if (parsed < held->placed.seen.size) {
        memset(held->bytes + parsed, 0, held->placed.seen.size - parsed);
        self->messages.blanked++;
    }
}

static void scrub_arrival(scrubber *self, held_datagram *held) {
    const session_placement *where = &held->placed.where;
    stand_ins_replace(&self->addresses, &held->placed.seen.source);
    stand_ins_replace(&self->addresses, &held->placed.seen.destination);
    scrub_address_option(self, held, PACKET_LOGON_SERVER_ADDRESS, LOGON_ADDRESS_AT);
    scrub_address_option(self, held, PACKET_REFERRAL, REFERRAL_ADDRESS_AT);
    scrub_login(held);
    blank_remainder(self, held);
    fragment piece;
    for (size_t at = held->parsed.options_end; packet_next_fragment(&held->parsed, &at, &piece);) {
        uint8_t *data = writable(held, piece.data);
        if (piece.count == 1) {
            scrub_message(&self->messages, data, piece.size, where->direction);
        } else {
            pieces_note(&self->pieces, where, &piece, data);
        }
    }
}

static void release_oldest(scrubber *self) {
    held_datagram *held = self->oldest;
    fragment piece;
    for (size_t at = held->parsed.options_end; packet_next_fragment(&held->parsed, &at, &piece);) {
        if (piece.count > 1) {
            pieces_settle(&self->pieces, &held->placed.where, &piece, &self->messages);
        }
    }
    packet_sign_as_is(held->bytes, held->placed.seen.size, held->key);
    self->out.accept(self->out.context, &held->placed);
    self->oldest = held->next;
    self->held_bytes -= sizeof *held + held->placed.seen.size;
    free(held);
}

static void hold(void *context, uint32_t tag, const uint8_t *record, size_t record_size) {
    (void)tag;
    scrubber *self = context;
    size_t size = record_size - sizeof(placed_datagram);
    held_datagram *held = memory_new(1, sizeof *held + size);
    memcpy(&held->placed, record, sizeof held->placed);
    datagram *seen = &held->placed.seen;
    seen->bytes = record + sizeof held->placed;
    seen->bytes = memcpy(held->bytes, redactor_pass(&self->passwords, seen).bytes, size);
    if (packet_parse(&held->parsed, held->bytes, size) != PACKET_TOO_SHORT) {
        held->key = packet_key(&held->parsed);
    }
    scrub_arrival(self, held);

    *(self->oldest ? &self->newest->next : &self->oldest) = held;
    self->newest = held;
    self->held_bytes += sizeof *held + size;
    while (self->oldest && self->held_bytes > SCRUB_WINDOW_BYTES) {
        release_oldest(self);
    }
}

bool scrub_finish(scrubber *self, placed_sink out, failure *why) {
    if (self->messages.known.overflowed) {
        return fail(why, "cannot scrub more than %d letters of account names and passwords at once",
                    SECRET_LETTER_LIMIT);
    }
    self->out = out;
    bool read_back = spool_drain(&self->first_pass, hold, self, why);
    while (self->oldest) {
        release_oldest(self);
    }
    return read_back;
}
