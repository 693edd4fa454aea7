#include "protocol/transport/login.h"

#include "protocol/transport/checksum.h"

enum { KIND_ACCOUNT = 1, KIND_PASSWORD = 2, KIND_TICKET = 0x40000002 };
enum { FLAG_ACTING_AS = 0x2, LONG_TEXT = 0x80, FIXED_WORDS_SIZE = 16, VERSION_SIZE = 4 };
enum { CHECKSUM_OFFSET = 8, CHECKSUM_END = 12 };

static const char VERSION[] = "1802"; /* the last client's, and the only one that ACE takes */

static size_t padding_after(size_t length) {
    return (4 - (2 + length) % 4) % 4;
}

static login_text read_text(byte_reader *reader) {
    size_t size = read_u16(reader);
    const uint8_t *bytes = read_bytes(reader, size);
    read_bytes(reader, padding_after(size));
    return (login_text){bytes, bytes ? size : 0};
}

static void write_text(byte_writer *out, const char *string) {
    size_t length = strlen(string);
    write_u16(out, (uint16_t)length);
    write_bytes(out, string, length);
    write_bytes(out, "\0\0\0", padding_after(length));
}

/* How many of a secret's bytes are a prefix that gives the length of the others. */
static size_t prefix_size(const uint8_t *bytes, size_t size) {
    if (size >= 1 && bytes[0] == size - 1) {
        return 1;
    }
    bool is_long = size >= 2 && (load_u16_big(bytes) & 0x7FFFU) == size - 2;
    bool is_long_little_endian = size >= 2 && load_u16(bytes) == size - 2;
    return is_long || is_long_little_endian ? 2 : 0;
}

/* Reads up to the secret. Returns false when malformed, with `reader` where it lost its way. */
static bool read_login(byte_reader *reader, login_request *request) {
    *request = (login_request){0};
    request->version = read_text(reader);
    read_u32(reader);
    request->kind = read_u32(reader);
    request->flags = read_u32(reader);
    request->timestamp = read_u32(reader);
    request->account = read_text(reader);
    request->acting_as = read_text(reader);
    if (reader->failed || read_remaining(reader) == 0) {
        return !reader->failed;
    }
    byte_reader secret = *reader;
    size_t size = read_u32(&secret);
    const uint8_t *bytes = read_bytes(&secret, size);
    if (!bytes) {
        return false;
    }
    size_t prefix = prefix_size(bytes, size);
    request->password = (login_text){bytes + prefix, size - prefix};
    *reader = secret;
    return true;
}

bool login_read(const packet *parsed, login_request *request) {
    byte_reader reader = packet_option(parsed, PACKET_LOGIN_REQUEST);
    return read_login(&reader, request);
}

void login_write(byte_writer *out, const char *account, const char *password, uint32_t timestamp) {
    size_t length = strlen(password);
    size_t prefix = length < LONG_TEXT ? 1 : 2;
    size_t account_size = 2 + strlen(account) + padding_after(strlen(account));
    write_text(out, VERSION);
    write_u32(out, (uint32_t)(12 + account_size + 4 + 4 + prefix + length));
    write_u32(out, KIND_PASSWORD);
    write_u32(out, 0);
    write_u32(out, timestamp);
    write_text(out, account);
    write_text(out, "");
    write_u32(out, (uint32_t)(prefix + length));
    if (prefix == 2) {
        write_u8(out, (uint8_t)(LONG_TEXT | length >> 8));
    }
    write_u8(out, (uint8_t)length);
    write_bytes(out, password, length);
}

static const uint8_t *find_version(const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at + VERSION_SIZE <= size; at++) {
        if (memcmp(bytes + at, VERSION, VERSION_SIZE) == 0) {
            return bytes + at;
        }
    }
    return NULL;
}

bool login_has_version(const uint8_t *bytes, size_t size) {
    return find_version(bytes, size) != NULL;
}

bool login_is_likely(const uint8_t *bytes, size_t size) {
    packet parsed;
    packet_problem problem = packet_parse(&parsed, bytes, size);
    bool is_header =
        problem != PACKET_UNKNOWN_FLAGS || PACKET_HEADER_SIZE + (size_t)parsed.header.size == size;
    bool is_message = problem == PACKET_OK && (parsed.header.flags & PACKET_FRAGMENTS);
    return (is_header && (parsed.header.flags & PACKET_LOGIN_REQUEST)) ||
           (!is_message && login_has_version(bytes, size));
}

/* Whether every part of a login is where it belongs, so that what each holds is known. */
static bool read_sound_login(const uint8_t *bytes, size_t size, login_request *request) {
    byte_reader reader = read_from(bytes, size);
    if (!read_bytes(&reader, PACKET_HEADER_SIZE) || !read_login(&reader, request)) {
        return false;
    }
    for (size_t i = 0; i < request->version.size; i++) {
        if (!strchr("0123456789.", request->version.bytes[i])) {
            return false;
        }
    }
    bool needs_password = request->kind == KIND_PASSWORD || request->kind == KIND_TICKET;
    return needs_password ? request->password.bytes != NULL : request->kind == KIND_ACCOUNT;
}

/* GDLE's clients send NAME:PASSWORD as the account. Where no password follows, any other mark
 * could part the two as well. */
static size_t name_size(const login_request *request) {
    const char *marks = request->password.size > 0 ? ":" : ": ,;/\\|=";
    size_t size = 0;
    while (size < request->account.size && request->account.bytes[size] >= ' ' &&
           !strchr(marks, request->account.bytes[size])) {
        size++;
    }
    return size;
}

login_text login_account_secret(const uint8_t *bytes, size_t size, login_text *account) {
    login_request request;
    if (!read_sound_login(bytes, size, &request) || name_size(&request) == request.account.size) {
        return (login_text){0};
    }
    *account = request.account;
    size_t start = name_size(&request) + 1;
    return (login_text){account->bytes + start, account->size - start};
}

/* Walks through a datagram, overwriting all but what it is told to keep. */
typedef struct blanker {
    uint8_t *bytes;
    size_t at;
    uint8_t lowest; /* a byte below this stays */
} blanker;

static void keep(blanker *self, const uint8_t *start, size_t size) {
    for (; self->bytes + self->at < start; self->at++) {
        self->bytes[self->at] = self->bytes[self->at] < self->lowest ? self->bytes[self->at] : '*';
    }
    self->at += size;
}

static void blank_sound(uint8_t *bytes, size_t size, const login_request *request) {
    blanker walk = {bytes, PACKET_HEADER_SIZE, 1};
    size_t name = name_size(request);
    bool has_password = request->password.size > 0;
    bool is_acting = (request->flags & FLAG_ACTING_AS) && has_password &&
                     !memchr(request->acting_as.bytes, ':', request->acting_as.size);
    keep(&walk, request->version.bytes - 2, 2 + request->version.size);
    keep(&walk, request->account.bytes - 2 - FIXED_WORDS_SIZE,
         FIXED_WORDS_SIZE + 2 + name + (name < request->account.size));
    keep(&walk, request->acting_as.bytes - 2, 2 + (is_acting ? request->acting_as.size : 0));
    if (request->password.bytes) {
        const uint8_t *count = request->acting_as.bytes + request->acting_as.size +
                               padding_after(request->acting_as.size);
        keep(&walk, count, (size_t)(request->password.bytes - count));
    }
    keep(&walk, bytes + size, 0);
}

/* Bytes that cannot be typed stay: they are the lengths, flags and padding by which the client's
 * author finds the mistake. */
static void blank_malformed(uint8_t *bytes, size_t size, size_t start) {
    blanker walk = {bytes, start, ' '};
    const uint8_t *version = find_version(bytes + start, size - start);
    if (version && version > bytes && version[-1] < ' ') {
        keep(&walk, version, VERSION_SIZE);
    }
    keep(&walk, bytes + size, 0);
}

void login_blank(uint8_t *bytes, size_t size) {
    packet parsed;
    packet_problem problem = packet_parse(&parsed, bytes, size);
    bool is_header = problem != PACKET_TOO_SHORT &&
                     (parsed.header.flags == PACKET_LOGIN_REQUEST
                          ? parsed.header.size < 2 * PACKET_BODY_LIMIT
                          : PACKET_HEADER_SIZE + (size_t)parsed.header.size == size);
    /* A checksum is a sum over the password, and so is the amount by which one is wrong. */
    bool was_right = problem == PACKET_OK && packet_key(&parsed) == 0;
    login_request request;
    if (is_header && read_sound_login(bytes, size, &request)) {
        blank_sound(bytes, size, &request);
    } else if (is_header) {
        bool is_wrapped =
            parsed.fragments_end > parsed.options_end && parsed.options_end == PACKET_HEADER_SIZE;
        blank_malformed(bytes, size, PACKET_HEADER_SIZE + (is_wrapped ? FRAGMENT_HEADER_SIZE : 0));
    } else {
        blank_malformed(bytes, size, 0);
    }
    if (is_header) {
        packet_sign_as_is(bytes, size, was_right ? 0 : 1);
    } else if (size >= CHECKSUM_END && load_u32(bytes + CHECKSUM_OFFSET) != 0) {
        memset(bytes + CHECKSUM_OFFSET, '*', CHECKSUM_END - CHECKSUM_OFFSET);
    }
}

bool login_redact(uint8_t *bytes, size_t size) {
    bool is_login = login_is_likely(bytes, size);
    if (is_login) {
        login_blank(bytes, size);
    }
    return is_login;
}
