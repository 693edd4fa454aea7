#include "proxy/events/filter/line_keys.h"

#include "proxy/events/filter/finding_kinds.h"

#define KIND_WORD(constant, name, party) name " "
#define RECORD(key)                                                                                \
    { key, FIELD_RECORD, NULL }
#define TEXT(key)                                                                                  \
    { key, FIELD_UTF8, NULL }
#define CHOICE(key, words)                                                                         \
    { key, FIELD_UTF8, words }
#define BOOL(key)                                                                                  \
    { key, FIELD_BOOL, NULL }
#define COUNT(key)                                                                                 \
    { key, FIELD_UNSIGNED, NULL }
#define HEX(key)                                                                                   \
    { key, FIELD_HEX, NULL }
#define NUMBER(key)                                                                                \
    { key, FIELD_ROUNDED, NULL }
#define POSE(key)                                                                                  \
    RECORD(key), HEX(key ".cell"), NUMBER(key ".x"), NUMBER(key ".y"), NUMBER(key ".z"),           \
        NUMBER(key ".heading")
#define ERROR(key)                                                                                 \
    RECORD(key), NUMBER(key ".xy"), NUMBER(key ".along"), NUMBER(key ".across"), NUMBER(key ".z"), \
        NUMBER(key ".heading")

const line_key line_keys[] = {
    /* transport */
    CHOICE("kind",
           "handshake gap retransmission duplicate renumbering incomplete disconnect "
           "request-retransmit reject-retransmit net-error referral server-switch "
           "logon-server session-end straggler hand-over round-trip mistake quirk frozen-ack"),
    CHOICE("step", "LoginRequest WorldLoginRequest ConnectRequest ConnectResponse"),
    TEXT("version"),
    COUNT("auth_type"),
    COUNT("timestamp"),
    TEXT("account"),
    TEXT("acting_as"),
    TEXT("password"),
    NUMBER("server_time"),
    HEX("cookie"),
    COUNT("client_id"),
    HEX("server_seed"),
    HEX("client_seed"),
    COUNT("first"),
    COUNT("last"),
    COUNT("count"),
    COUNT("sequence"),
    COUNT("sequences"),
    BOOL("already_seen"),
    HEX("string_id"),
    HEX("table_id"),
    TEXT("sockaddr"),
    COUNT("server_id"),
    COUNT("number"),
    COUNT("switch_type"),
    COUNT("from_session"),
    TEXT("server"),
    CHOICE("mistake", "swapped-seeds wrong-keys payload-hash header-hash checksum wrong-port "
                      "wrong-cookie no-ack"),
    TEXT("how"),
    HEX("sent"),
    HEX("expected"),
    HEX("header_hash"),
    HEX("payload_hash"),
    HEX("key"),
    BOOL("keyed_without_number"),
    COUNT("spare_bytes"),
    COUNT("ack"),
    COUNT("sent_up_to"),
    COUNT("requests"),
    COUNT("resends"),
    /* error, marker */
    TEXT("cause"),
    TEXT("note"),
    /* sample, unscored */
    CHOICE("source", "client server"),
    TEXT("reason"),
    NUMBER("travelled"),
    NUMBER("seconds"),
    RECORD("fitted"),
    NUMBER("fitted.shift"),
    NUMBER("run_rate"),
    BOOL("game_data"),
    NUMBER("fitted.xy"),
    POSE("reported"),
    POSE("predicted"),
    ERROR("error"),
    /* finding, repeat */
    CHOICE("kind", FINDING_KINDS(KIND_WORD)),
    CHOICE("blame", "client server link"),
    CHOICE("severity", "fault note"),
    TEXT("summary"),
    TEXT("teleloc"),
    HEX("cause_id"),
    RECORD("evidence"),
    {NULL, FIELD_RECORD, NULL},
};
