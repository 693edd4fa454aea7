#include "protocol/transport/login.h"

#include "protocol/transport/checksum.h"

enum { KIND_PASSWORD = 2, LONG_TEXT = 0x80 };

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
    return is_long || is_long_little_endian || size > 256 ? 2 : 0;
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
    write_text(out, "1802");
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

bool login_redact(uint8_t *bytes, size_t size) {
    if (size < PACKET_HEADER_SIZE || !(load_u32(bytes + 4) & PACKET_LOGIN_REQUEST)) {
        return false;
    }
    packet parsed;
    if (packet_parse(&parsed, bytes, size) == PACKET_UNKNOWN_FLAGS) {
        return false;
    }
    uint32_t key = packet_key(&parsed);

    byte_reader reader = read_from(bytes, size);
    reader.at = PACKET_HEADER_SIZE;
    login_request request;
    bool is_whole = read_login(&reader, &request);
    if (is_whole && request.password.bytes) {
        memset(bytes + (request.password.bytes - bytes), '*', request.password.size);
    }
    for (size_t at = reader.at; at < size; at++) {
        bytes[at] = bytes[at] ? '*' : 0;
    }
    packet_sign_as_is(bytes, size, key);
    return true;
}
