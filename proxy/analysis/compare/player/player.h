/* The session's own character: the one body whose keys are on the wire.
 * keys.c acts on what from_client.c reads. */
#pragma once

#include "proxy/analysis/compare/following/follower.h"
#include "proxy/analysis/compare/player/report_log.h"
#include "proxy/analysis/compare/player/run_key.h"
#include "proxy/analysis/compare/player/run_rate.h"
#include "proxy/analysis/compare/player/server_view.h"
#include "proxy/analysis/tolerances.h"
#include "proxy/game/ace/server_kind.h"

#define PLAYER_CHARGE_SPEED                                                                        \
    1.5F /* the factor on running at which a server moves a body fastest                           \
          */

/* While the server, and not the keys, moves the body. */
typedef struct server_control {
    bool is_active;
    bool has_moved;   /* it has been given a MoveTo or the like, which may still be under way */
    bool is_idle;     /* its latest motion leaves the body free */
    bool is_blind;    /* what it does to the body is not on the wire */
    bool is_sticky;   /* its latest motion sticks the body to a target */
    bool has_stuck;   /* the body has been pulled along by one since its last report */
    bool keys_let_go; /* the body has shown that the keys on the wire are no longer down */
    double since;     /* `t` of its latest motion */
    uint16_t stamp;
    uint32_t target; /* an object, or 0 */
} server_control;

/* A teleport or forced position that the client has yet to take up. */
typedef struct player_relocation {
    unscored_reason reason; /* SCORED for none */
    bool has_place;
    position place;
} player_relocation;

/* What the body did between the client's last two reports. */
typedef struct player_span {
    float speed;       /* the most that it was told to move, in metres a second */
    bool as_commanded; /* it did just that, all the time */
    bool is_prompted;  /* a relocation or a landing called for the second report */
    bool is_jump;
    double airborne; /* seconds; INFINITY if it was relocated */
} player_span;

typedef struct player {
    follower follower; /* its id is 0 until the wire names the player */
    character sheet;
    run_rate rate;
    bool has_known_gait;

    bool has_keys;
    bool long_jump;
    motion_raw keys;
    uint32_t keys_order;
    double keys_time;
    run_key_watch run_key;
    bool in_portal;    /* the keys wait for the body to leave portal space */
    bool may_slide;    /* a sidestep and a turn were held together */
    bool lost_packets; /* since the last report */
    bool lost_keys;    /* since the last MoveToState */
    bool has_strayed;  /* from those keys, as a report has shown since */
    bool jump_was_noted;

    bool has_report;
    uint64_t packet; /* that brought the latest */
    uint32_t order;
    body_stamps stamps; /* the client's latest */
    double timer_start; /* `t` of the last report that restarts retail's one-second timer */
    tick_tracker ticks;
    float speed; /* metres a second between the last two reports */
    player_span last_span;
    report_log reports;

    bool has_server_stamps, has_server_position;
    body_stamps server_stamps;
    uint16_t position_sequence;
    server_control control;
    player_relocation relocation;
    server_kind server;
    server_view view;

    move_set last_moves, jump_moves; /* of the last span, and of the last launch */
} player;

/* `run_rate` is the user's, or 0. */
void player_init(player *self, scene *objects, float run_rate, bool runs_free);

/* Takes the player's id, or a new description of its body from the scene. */
void player_become(player *self, uint32_t id);

static inline const body *player_body(const player *self) {
    return &self->follower.predictor.course.body;
}

/* The client's latest position. There must be one. */
static inline position player_last_place(const player *self) {
    return self->follower.predictor.last.place;
}

static inline bool player_is_computed(const player *self) {
    return self->server == SERVER_COMPUTES;
}

/* Takes what is now known of the server. */
void player_set_server(player *self, server_kind kind);

/* Call it before the body is given anything new. */
void player_extend_way(player *self);

/* ---- From the client. `is_late` is for a datagram that was resent or overtaken. ---- */

void player_report(player *self, const client_report *report, bool is_late);

/* Some of the client's datagrams were not seen. */
void player_lose_packets(player *self);

/* The client has asked the server to move the body, in place of moving it. */
void player_hand_over(player *self);

/* Ends the episodes that have gone quiet by `time`; all of them for INFINITY. */
void player_expire(player *self, double time);

/* ---- From the server ---- */

/* Whether a message about some object answers this client, so that the object is the player. */
bool player_is_answered_by_motion(const player *self, const server_motion *update);
bool player_is_answered_by_position(const player *self, const server_position *update);

void player_hear_motion(player *self, const server_motion *update);
void player_hear_position(player *self, const server_position *update, bool is_late);
void player_hear_teleport(player *self, uint16_t stamp);

/* Takes any other message, for the skills and burden in it. */
void player_hear_other(player *self, const message *received);
