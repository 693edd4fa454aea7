#include "proxy/traffic/record/redactor.h"

#include "protocol/transport/checksum.h"
#include "protocol/transport/checksum_slips.h"
#include "protocol/transport/login.h"
#include "proxy/support/base/unicode.h"

enum {
    FIRST_SEQUENCE = 2,                         /* after the handshake */
    SHORT_SIZE_LIMIT = PACKET_HEADER_SIZE + 36, /* a ConnectRequest, and a word to spare */
    WORD_SIZE = 6,                              /* letters in a row, which a cookie rarely has */
    /* Fewer of an account's bytes at the end of a fragment could be there by chance. */
    SURE_MATCH_SIZE = 4,
};

/* Either of the server's two ports may be the other end. */
static uint64_t sender_of(const datagram *seen) {
    const uint8_t *addresses[] = {seen->source.address, seen->source.address + 8,
                                  seen->destination.address, seen->destination.address + 8};
    uint64_t hash = seen->source.port;
    for (size_t i = 0; i < 4; i++) {
        hash = (hash ^ hash >> 32 ^ load_u64(addresses[i])) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash | 1;
}

static bool holds_a_word(const datagram *seen) {
    size_t run = 0;
    for (size_t at = PACKET_HEADER_SIZE; at < seen->size && run < WORD_SIZE; at++) {
        run = seen->bytes[at] >= ' ' && seen->bytes[at] <= '~' ? run + 1 : 0;
    }
    return run == WORD_SIZE;
}

/* Whether the header rules out a login, whatever is wrong after it. */
static bool is_past_login(const datagram *seen, const packet_header *header,
                          packet_problem problem) {
    enum { SHORT_HEADERS = PACKET_CONNECT_REQUEST | PACKET_CONNECT_RESPONSE | PACKET_ACK };
    bool is_numbered = header->sequence >= FIRST_SEQUENCE && (header->flags & PACKET_KEYED) &&
                       header->size < 2 * PACKET_BODY_LIMIT;
    bool is_short = (header->flags & SHORT_HEADERS) && seen->size <= SHORT_SIZE_LIMIT;
    return problem != PACKET_UNKNOWN_FLAGS && (is_numbered || (is_short && !holds_a_word(seen)));
}

static bool may_be_login(redactor *self, const datagram *seen) {
    uint64_t sender = sender_of(seen);
    uint64_t *slot = &self->fluent_senders[(sender >> 32) % REDACTOR_SENDERS];
    packet parsed;
    packet_problem problem = packet_parse(&parsed, seen->bytes, seen->size);
    uint32_t flags = parsed.header.flags;
    bool is_message = problem == PACKET_OK &&
                      (flags & (PACKET_FRAGMENTS | PACKET_LOGIN_REQUEST)) == PACKET_FRAGMENTS;
    if (!is_message && login_is_likely(seen->bytes, seen->size)) {
        *slot = 0;
        return true;
    }
    if (problem != PACKET_OK) {
        return *slot != sender && !is_past_login(seen, &parsed.header, problem);
    }
    if (*slot != sender && !is_past_login(seen, &parsed.header, problem) &&
        login_has_version(seen->bytes, seen->size)) {
        return true; /* sent as a message */
    }
    if (flags & (PACKET_DISCONNECT | PACKET_NET_ERROR_DISCONNECT)) {
        *slot = 0;
    } else if (flags & (PACKET_FRAGMENTS | PACKET_CONNECT_REQUEST | PACKET_CONNECT_RESPONSE)) {
        *slot = sender;
    }
    return false;
}

static size_t accounts_held(const redactor *self) {
    return self->account_count < REDACTOR_ACCOUNTS ? self->account_count : REDACTOR_ACCOUNTS;
}

static void remember_account(redactor *self, const datagram *seen) {
    login_text whole;
    login_text secret = login_account_secret(seen->bytes, seen->size, &whole);
    if (secret.size == 0) {
        return;
    }
    size_t index = 0;
    while (index < accounts_held(self) &&
           !endpoint_equal(&self->accounts[index].client, &seen->source)) {
        index++;
    }
    index = index < accounts_held(self) ? index : self->account_count++ % REDACTOR_ACCOUNTS;
    redactor_account *account = &self->accounts[index];
    account->client = seen->source;
    account->name_size = whole.size - secret.size;
    account->whole.size = 0;
    text_add_bytes(&account->whole, whole.bytes, whole.size);
}

static bool is_same_letters(const uint8_t *bytes, const char *letters, ptrdiff_t count) {
    while (count > 0 && ascii_lower(bytes[count - 1]) == ascii_lower((uint8_t)letters[count - 1])) {
        count--;
    }
    return count == 0;
}

/* The account may hang over either end of a piece of a longer message. */
static void blank_in_piece(const redactor_account *account, uint8_t *data, const fragment *piece) {
    ptrdiff_t size = (ptrdiff_t)account->whole.size;
    ptrdiff_t room = (ptrdiff_t)piece->size;
    ptrdiff_t first = piece->index > 0 ? SURE_MATCH_SIZE - size : 0;
    ptrdiff_t last = room - (piece->index + 1 < piece->count ? SURE_MATCH_SIZE : size);
    for (ptrdiff_t start = first; start <= last; start++) {
        ptrdiff_t from = start < 0 ? 0 : start;
        ptrdiff_t to = start + size < room ? start + size : room;
        if (is_same_letters(data + from, account->whole.bytes + (from - start), to - from)) {
            for (ptrdiff_t at = from; at < to; at++) {
                data[at] = at - start < (ptrdiff_t)account->name_size ? data[at] : '*';
            }
        }
    }
}

static void blank_account(const redactor_account *account, uint8_t *bytes, size_t size) {
    packet parsed;
    if (packet_parse(&parsed, bytes, size) == PACKET_TOO_SHORT) {
        return;
    }
    uint32_t key = packet_key(&parsed);
    fragment piece;
    for (size_t at = parsed.options_end; packet_next_fragment(&parsed, &at, &piece);) {
        blank_in_piece(account, bytes + (piece.data - bytes), &piece);
    }
    fragment rest = {.count = 2, .size = size - parsed.fragments_end};
    blank_in_piece(account, bytes + parsed.fragments_end, &rest);
    packet_sign_as_is(bytes, size, key);
}

static uint8_t *make_own(redactor *self, datagram *kept) {
    if (kept->bytes != (uint8_t *)self->copy.bytes) {
        self->copy.size = 0;
        text_add_bytes(&self->copy, kept->bytes, kept->size);
        kept->bytes = (const uint8_t *)text_string(&self->copy);
    }
    return (uint8_t *)self->copy.bytes;
}

datagram redactor_pass(redactor *self, const datagram *seen) {
    datagram kept = *seen;
    if (seen->size > 0 && may_be_login(self, seen)) {
        remember_account(self, seen);
        login_blank(make_own(self, &kept), kept.size);
        packet original; /* a known slip in its checksum stays, for the finding that names it */
        if (packet_parse(&original, seen->bytes, seen->size) == PACKET_OK) {
            checksum_repeat_slip(&original, make_own(self, &kept), kept.size);
        }
        return kept;
    }
    for (size_t i = 0; i < accounts_held(self) && seen->size > 0; i++) {
        const redactor_account *account = &self->accounts[i];
        if (endpoint_equal(&account->client, &seen->source) ||
            endpoint_equal(&account->client, &seen->destination)) {
            blank_account(account, make_own(self, &kept), kept.size);
        }
    }
    return kept;
}

void redactor_free(redactor *self) {
    for (size_t i = 0; i < accounts_held(self); i++) {
        text_free(&self->accounts[i].whole);
    }
    text_free(&self->copy);
}
