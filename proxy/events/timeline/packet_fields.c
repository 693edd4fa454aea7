#include "proxy/events/timeline/packet_fields.h"

#include "protocol/transport/login.h"
#include "proxy/support/base/memory.h"

/* A fixed-size part of a header. A NULL name ends a list of them. */
typedef struct part {
    const char *name;
    field_kind kind;
    uint8_t size;
} part;

typedef struct option_layout {
    packet_flag flag;
    const char *name;
    part parts[6];
} option_layout;

#define U16(name)                                                                                  \
    { name, FIELD_UNSIGNED, 2 }
#define U32(name)                                                                                  \
    { name, FIELD_UNSIGNED, 4 }
#define HEX(name, size)                                                                            \
    { name, FIELD_HEX, size }

static const option_layout option_layouts[] = {
    {PACKET_SERVER_SWITCH, "server_switch", {U32("number"), U32("switch_type")}},
    {PACKET_LOGON_SERVER_ADDRESS, "logon_server_address", {{"sockaddr", FIELD_BYTES, 16}}},
    {PACKET_EMPTY_HEADER, "empty_header", {{0}}},
    {PACKET_REFERRAL,
     "referral",
     {HEX("cookie", 8), {"sockaddr", FIELD_BYTES, 16}, U16("server_id")}},
    {PACKET_REQUEST_RETRANSMIT, "request_retransmit", {U32("count")}},
    {PACKET_REJECT_RETRANSMIT, "reject_retransmit", {U32("count")}},
    {PACKET_ACK, "ack", {U32("sequence")}},
    {PACKET_DISCONNECT, "disconnect", {{0}}},
    {PACKET_LOGIN_REQUEST, "login_request", {{0}}},
    {PACKET_WORLD_LOGIN_REQUEST, "world_login_request", {HEX("cookie", 8)}},
    {PACKET_CONNECT_REQUEST,
     "connect_request",
     {{"server_time", FIELD_F64, 8},
      HEX("cookie", 8),
      U32("client_id"),
      HEX("server_seed", 4),
      HEX("client_seed", 4)}},
    {PACKET_CONNECT_RESPONSE, "connect_response", {HEX("cookie", 8)}},
    {PACKET_NET_ERROR, "net_error", {HEX("string_id", 4), HEX("table_id", 4)}},
    {PACKET_NET_ERROR_DISCONNECT,
     "net_error_disconnect",
     {HEX("string_id", 4), HEX("table_id", 4)}},
    {PACKET_COMMAND, "command", {U32("command"), U32("parameter")}},
    {PACKET_GDLE_EXTRA, "gdle_extra", {HEX("value", 4)}},
    {PACKET_TIME_SYNC, "time_sync", {{"server_time", FIELD_F64, 8}}},
    {PACKET_ECHO_REQUEST, "echo_request", {{"client_time", FIELD_F32, 4}}},
    {PACKET_ECHO_RESPONSE,
     "echo_response",
     {{"client_time", FIELD_F32, 4}, {"holding_time", FIELD_F32, 4}}},
    {PACKET_FLOW, "flow", {U32("bytes_received"), U16("interval")}},
};

static const value_name flag_entries[] = {
    {PACKET_RETRANSMISSION, "Retransmission"},
    {PACKET_KEYED, "Keyed"},
    {PACKET_FRAGMENTS, "Fragments"},
    {PACKET_SERVER_SWITCH, "ServerSwitch"},
    {PACKET_LOGON_SERVER_ADDRESS, "LogonServerAddr"},
    {PACKET_EMPTY_HEADER, "Empty"},
    {PACKET_REFERRAL, "Referral"},
    {PACKET_REQUEST_RETRANSMIT, "RequestRetransmit"},
    {PACKET_REJECT_RETRANSMIT, "RejectRetransmit"},
    {PACKET_ACK, "Ack"},
    {PACKET_DISCONNECT, "Disconnect"},
    {PACKET_LOGIN_REQUEST, "LoginRequest"},
    {PACKET_WORLD_LOGIN_REQUEST, "WorldLoginRequest"},
    {PACKET_CONNECT_REQUEST, "ConnectRequest"},
    {PACKET_CONNECT_RESPONSE, "ConnectResponse"},
    {PACKET_NET_ERROR, "NetError"},
    {PACKET_NET_ERROR_DISCONNECT, "NetErrorDisconnect"},
    {PACKET_COMMAND, "ICmd"},
    {PACKET_GDLE_EXTRA, "GdleExtra"},
    {PACKET_TIME_SYNC, "TimeSync"},
    {PACKET_ECHO_REQUEST, "EchoRequest"},
    {PACKET_ECHO_RESPONSE, "EchoResponse"},
    {PACKET_FLOW, "Flow"},
};

static field read_part(const packet *parsed, const uint8_t *at, const part *layout) {
    field node = {.name = layout->name,
                  .kind = (uint8_t)layout->kind,
                  .digits = (uint8_t)(2 * layout->size),
                  .offset = (uint32_t)(at - parsed->bytes),
                  .size = layout->size};
    if (layout->kind == FIELD_BYTES) {
        node.value.bytes = at;
        node.length = layout->size;
    } else if (layout->kind == FIELD_F32) {
        node.value.f32 = load_f32(at);
    } else if (layout->kind == FIELD_F64) {
        node.value.f64 = load_f64(at);
    } else {
        node.value.u = node.size == 2 ? load_u16(at) : node.size == 4 ? load_u32(at) : load_u64(at);
    }
    return node;
}

static void add_parts(field_tree *tree, const packet *parsed, byte_reader *reader,
                      const part *parts) {
    for (; parts->name; parts++) {
        const uint8_t *at = read_bytes(reader, parts->size);
        if (at) {
            field_add(tree, read_part(parsed, at, parts));
        }
    }
}

void packet_fields_add_header(field_tree *tree, const packet *parsed) {
    static const value_names flag_names = {flag_entries, COUNT_OF(flag_entries)};
    static const part after_flags[] = {HEX("checksum", 4), U16("id"),        U16("clock"),
                                       U16("size"),        U16("iteration"), {0}};
    byte_reader reader = read_from(parsed->bytes, PACKET_HEADER_SIZE);
    field_add(tree, read_part(parsed, read_bytes(&reader, 4), &(part)U32("sequence")));
    field flags = read_part(parsed, read_bytes(&reader, 4), &(part)HEX("flags", 4));
    flags.names = &flag_names;
    field_add(tree, flags);
    add_parts(tree, parsed, &reader, after_flags);
}

static void add_login_text(field_tree *tree, const packet *parsed, const char *name,
                           login_text value) {
    if (value.size > 0) {
        field_add(tree, (field){.name = name,
                                .kind = FIELD_CP1252,
                                .value.bytes = value.bytes,
                                .length = (uint32_t)value.size,
                                .offset = (uint32_t)(value.bytes - parsed->bytes),
                                .size = (uint32_t)value.size});
    }
}

static void add_login(field_tree *tree, const packet *parsed, bool keep_secrets) {
    login_request login;
    if (!login_read(parsed, &login)) {
        return;
    }
    add_login_text(tree, parsed, "version", login.version);
    field_add_integer(tree, "auth_type", login.kind);
    field_add_integer(tree, "timestamp", login.timestamp);
    add_login_text(tree, parsed, "account", login.account);
    add_login_text(tree, parsed, "acting_as", login.acting_as);
    if (keep_secrets) {
        add_login_text(tree, parsed, "password", login.password);
    }
}

void packet_fields_add_option(field_tree *tree, const packet *parsed, packet_flag flag,
                              bool keep_secrets) {
    byte_reader reader = packet_option(parsed, flag);
    for (size_t i = 0; i < COUNT_OF(option_layouts); i++) {
        if (option_layouts[i].flag == flag) {
            add_parts(tree, parsed, &reader, option_layouts[i].parts);
        }
    }
    if (flag == PACKET_LOGIN_REQUEST) {
        add_login(tree, parsed, keep_secrets);
    } else if (flag == PACKET_REQUEST_RETRANSMIT || flag == PACKET_REJECT_RETRANSMIT) {
        field_open_list(tree, "sequences");
        for (const uint8_t *at = read_bytes(&reader, 4); at; at = read_bytes(&reader, 4)) {
            field_add(tree, read_part(parsed, at, &(part)U32(NULL)));
        }
        field_close(tree);
    }
}

void packet_fields_add_body(field_tree *tree, const packet *parsed, bool keep_secrets) {
    static const part fragment_parts[] = {U32("sequence"), HEX("id", 4), U16("count"), U16("size"),
                                          U16("index"),    U16("queue"), {0}};
    for (size_t i = 0; i < COUNT_OF(option_layouts); i++) {
        if (!packet_option(parsed, option_layouts[i].flag).failed) {
            field_open_record(tree, option_layouts[i].name);
            packet_fields_add_option(tree, parsed, option_layouts[i].flag, keep_secrets);
            field_close(tree);
        }
    }
    field_open_list(tree, "fragments");
    fragment piece;
    for (size_t at = parsed->options_end; packet_next_fragment(parsed, &at, &piece);) {
        byte_reader reader = read_from(piece.data - FRAGMENT_HEADER_SIZE, FRAGMENT_HEADER_SIZE);
        field_open_record(tree, NULL);
        add_parts(tree, parsed, &reader, fragment_parts);
        field_close(tree);
    }
    field_close(tree);
}
