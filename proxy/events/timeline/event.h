/* An event is one line of the timeline. Everything that it points to is valid only while it is
 * being delivered. */
#pragma once

#include "protocol/codec/message.h"
#include "protocol/transport/keyring.h"
#include "proxy/support/base/datagram.h"

typedef enum event_type {
    EVENT_MESSAGE,
    EVENT_TRANSPORT, /* details: kind, and what goes with it */
    EVENT_ERROR,     /* details: cause */
    EVENT_SAMPLE,
    EVENT_UNSCORED,
    EVENT_FINDING,
    EVENT_MARKER, /* details: note */
    EVENT_REPEAT, /* a finding whose cause has been named already; details: its keys, and count */
    EVENT_TYPE_COUNT,
} event_type;

/* What is known of an object at an event's moment. */
typedef struct known_object {
    uint32_t id;
    const char *name; /* UTF-8, or NULL */
    bool is_player;   /* the session's own character */
    bool has_position;
    bool has_state;
    uint32_t cell;
    float x, y, z, heading;
    uint32_t state; /* the physics state's flag word */
} known_object;

typedef struct object_table {
    const known_object *(*find)(const void *context, uint32_t id);
    const void *context;
} object_table;

/* NULL when the session has not met that object. `objects` may be NULL. */
static inline const known_object *object_table_find(const object_table *objects, uint32_t id) {
    return objects ? objects->find(objects->context, id) : NULL;
}

/* What is known of a session's link at an event's moment. */
typedef struct link_state {
    bool is_whole; /* its handshake was seen, and no datagram is missing in either direction */
    bool has_round_trip;
    int64_t round_trip;  /* microseconds, from the capture's place to the server: a recent median */
    uint64_t echo_count; /* EchoRequests so far. The latest was seen at `echo_t`, */
    int64_t echo_t;
    double echo_client_time; /* and gave the client's own clock, in seconds */
    int64_t overdue_t; /* of the server's last ack that left out a datagram sent well before it */
} link_state;

typedef struct event {
    event_type type;
    int64_t time;     /* Unix time, microseconds */
    int64_t t;        /* microseconds since the capture's first datagram; never decreases */
    uint32_t session; /* from 1; 0 when it belongs to none */
    uint32_t login;   /* the first of the sessions that Referrals chain; they share their objects */
    uint64_t packet;  /* 0 when it belongs to none */
    direction direction;         /* DIRECTION_UNKNOWN when it has none */
    const char *file;            /* the capture's name when several are read, or NULL */
    uint32_t object;             /* whom it is about, or 0; the player, for a client's movement */
    const object_table *objects; /* the session's, or NULL */
    const link_state *link;      /* likewise */
    uint16_t sender_clock;       /* in its datagram's header: half seconds at a retail client */
    bool ends_login;             /* see event_ends_session */
    const message *message;      /* for EVENT_MESSAGE */
    uint32_t message_sequence;   /* likewise: its number in its direction, as the sender counts */
    uint32_t message_id;         /* likewise: the id in its fragments */
    uint16_t message_queue;      /* likewise: the receiver's queue that its fragments name */
    bool late;                   /* likewise: its datagram was resent, or overtaken on the way */
    checksum_verdict checksum;   /* likewise: that of the datagram that completed it */
    const field *details;        /* for the others: a record of the line's remaining keys */
} event;

/* "message", "transport" and so on. */
const char *event_type_name(event_type type);

/* "GameAction", "GameEvent", or NULL for none. */
const char *envelope_name(envelope kind);

/* The event for a message that was decoded outside any session. `way` may be unknown. */
event event_of_lone_message(const message *decoded, direction way);

/* A zeroed sink is switched off. */
typedef struct event_sink {
    void (*accept)(void *context, const event *happened);
    void *context;
} event_sink;

static inline void event_send(event_sink sink, const event *happened) {
    if (sink.accept) {
        sink.accept(sink.context, happened);
    }
}

/* Whether the details have exactly this text under `key`. */
bool event_detail_is(const event *happened, const char *key, const char *words);

/* True for the transport event after which a `login` sends nothing more, so that whoever keeps
 * state for it can let go. Sessions still open when the capture ends do not get one. */
bool event_ends_session(const event *happened);
