/* libacscope: acscope's decoder and physics, for use as an oracle in other programs' tests.
 *
 * Events and messages come as lines of the timeline format (JSON, UTF-8), so a binding needs no
 * structs for them. Paths are UTF-8. A handle belongs to one thread at a time; different handles
 * are independent. A function that fails returns NULL or -1, and acscope_error() says why.
 * Every close or destroy function accepts NULL. */
#ifndef ACSCOPE_H
#define ACSCOPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef ACSCOPE_API
#define ACSCOPE_API
#endif

/* Such as "0.1.0". */
ACSCOPE_API const char *acscope_version(void);

/* Why this thread's last failed call failed. After acscope_capture_next has returned 0, it is a
 * warning if the file was cut short, and otherwise "". */
ACSCOPE_API const char *acscope_error(void);

/* ---- Worlds ---- */

/* The game's DAT files, and what has been read from them so far. Unlike other handles, a world may
 * be shared by threads: their calls on its bodies take turns. */
typedef struct acscope_world acscope_world;

/* `dat_folder` is as for --dat. */
ACSCOPE_API acscope_world *acscope_world_open(const char *dat_folder);

/* From the bytes of client_portal.dat and client_cell_1.dat, which are copied. */
ACSCOPE_API acscope_world *acscope_world_open_memory(const void *portal, size_t portal_size,
                                                     const void *cell, size_t cell_size);

/* Its bodies and captures go on working, and the last of them to go frees it. */
ACSCOPE_API void acscope_world_close(acscope_world *world);

/* ---- Captures ---- */

typedef struct acscope_capture acscope_capture;

enum {
    ACSCOPE_ALL = 1,     /* every message, not only movement */
    ACSCOPE_COMPARE = 2, /* samples, unscored spans and findings too */
    ACSCOPE_VERDICT = 4, /* those, and at the end the cause, check and remark lines of `compare` */
};

/* Opens any capture that `acscope replay` reads. `flags` are ORed together. `filter` is an
 * expression as for --filter, and `dat_folder` as for --dat; either may be NULL. */
ACSCOPE_API acscope_capture *acscope_capture_open(const char *path, unsigned flags,
                                                  const char *filter, const char *dat_folder);

/* The same with a world that is already open, or NULL. */
ACSCOPE_API acscope_capture *acscope_capture_open_in(acscope_world *world, const char *path,
                                                     unsigned flags, const char *filter);

/* The same from a file's bytes, which are copied. Errors call it `name`, which may be NULL. */
ACSCOPE_API acscope_capture *acscope_capture_open_memory(acscope_world *world, const char *name,
                                                         const void *bytes, size_t size,
                                                         unsigned flags, const char *filter);

/* Returns 1 and the next event, 0 at the end, or -1 at damage in the file. The line has no line
 * break, and is valid until the next call. */
ACSCOPE_API int acscope_capture_next(acscope_capture *capture, const char **json);

ACSCOPE_API void acscope_capture_close(acscope_capture *capture);

/* ---- Single messages ---- */

typedef struct acscope_decoder acscope_decoder;

/* Who sent a message. It matters only for the few opcodes that both sides use. */
enum { ACSCOPE_FROM_EITHER = 0, ACSCOPE_FROM_CLIENT = 1, ACSCOPE_FROM_SERVER = 2 };

ACSCOPE_API acscope_decoder *acscope_decoder_create(void);

/* Decodes one whole message, from its opcode on. Returns 0, or -1 when it is malformed; `*json` is
 * then what was understood. The line is valid until the next call. */
ACSCOPE_API int acscope_decode(acscope_decoder *decoder, const void *bytes, size_t size, int sender,
                               const char **json);

/* The reverse: a message's bytes from an object with its "name", its "fields" and any "rest", as
 * acscope_decode gives them. A field that has a default may be left out, as may one that is derived
 * from others, such as `heading`. Flag words are taken as given, and a field that they leave out of
 * the message is an error. What JSON does not show is written plainly: zeros for padding, the short
 * form of a packed number, 64 buckets for a hash table. Returns the size, or -1. The bytes are
 * valid until the next call. */
ACSCOPE_API int acscope_encode(acscope_decoder *decoder, const char *json, const uint8_t **bytes);

ACSCOPE_API void acscope_decoder_destroy(acscope_decoder *decoder);

/* ---- Physics ---- */

typedef struct acscope_body acscope_body;

typedef struct acscope_pose {
    uint32_t cell;
    float x, y, z;     /* metres from the landblock's south-west corner, at the feet */
    float heading;     /* degrees; 0 is north (+y) and 90 east (+x) */
    int32_t on_ground; /* ignored when a body is created */
} acscope_pose;

/* The numbers are those of the wire. */
enum {
    ACSCOPE_HOLD_NONE = 1,
    ACSCOPE_HOLD_RUN = 2,
    ACSCOPE_WALK_FORWARD = 0x45000005,
    ACSCOPE_WALK_BACKWARDS = 0x45000006,
    ACSCOPE_TURN_RIGHT = 0x6500000D,
    ACSCOPE_TURN_LEFT = 0x6500000E,
    ACSCOPE_SIDESTEP_RIGHT = 0x6500000F,
    ACSCOPE_SIDESTEP_LEFT = 0x65000010,
};

typedef struct acscope_slot {
    uint32_t command;  /* 0 when no key is down */
    uint32_t hold_key; /* 0 follows that of the whole state */
    float speed;       /* 0 means 1 */
} acscope_slot;

/* A RawMotionState. All zeros is standing still, out of combat. */
typedef struct acscope_keys {
    uint32_t hold_key;
    uint32_t style;
    acscope_slot forward, sidestep, turn;
} acscope_keys;

/* The retail client's formulas. `burden` is load over capacity, and `power` runs from 0 to 1. */
ACSCOPE_API float acscope_run_rate(unsigned run_skill, float burden);
ACSCOPE_API float acscope_jump_speed(unsigned jump_skill, float burden, float power);

/* A human at rest. With `dat_folder` it moves through that world, by that world's animations; with
 * NULL, over level ground at its starting height, by the built-in gait. */
ACSCOPE_API acscope_body *acscope_body_create(const acscope_pose *start, float run_rate,
                                              const char *dat_folder);

/* The same in a world that is already open, which is much faster. NULL is level ground. */
ACSCOPE_API acscope_body *acscope_body_create_in(acscope_world *world, const acscope_pose *start,
                                                 float run_rate);

/* A body in the same world and state, down to the frame of its animation, that goes on by itself.
 */
ACSCOPE_API acscope_body *acscope_body_copy(const acscope_body *body);

/* Replaces the whole state of the keys, from the next step on. Returns 0, or -1. */
ACSCOPE_API int acscope_body_set_keys(acscope_body *body, const acscope_keys *keys);

/* Jumps with this upward speed, in metres a second. Returns 0, or -1 when not on the ground. */
ACSCOPE_API int acscope_body_jump(acscope_body *body, float upward_speed);

/* The jump key goes down. On the ground with no key held, this begins a standing long jump: the
 * body then only turns, and is launched by the keys that are held at the release. */
ACSCOPE_API void acscope_body_charge_jump(acscope_body *body);

/* How full the jump bar is, up to 1 after a second of steps; 0 while the jump key is up. */
ACSCOPE_API float acscope_body_jump_charge(const acscope_body *body);

/* The jump key comes up, and the body jumps with the charge that has built up. Returns 0, or -1
 * when the key was not down or the body is not on the ground. */
ACSCOPE_API int acscope_body_release_jump(acscope_body *body, unsigned jump_skill, float burden);

/* One step of at most 2 seconds; the client's is about 1/30. The same calls give the same bits on
 * every machine. `after` may be NULL. Returns 0, or -1. */
ACSCOPE_API int acscope_body_step(acscope_body *body, float seconds, acscope_pose *after);

ACSCOPE_API void acscope_body_pose(const acscope_body *body, acscope_pose *pose);

/* In world axes: x east, y north and z up. */
typedef struct acscope_vector {
    float x, y, z;
} acscope_vector;

/* Metres a second. */
typedef struct acscope_velocity {
    acscope_vector overall; /* the last step's travel over its time: ACE's CachedVelocity */
    acscope_vector free;    /* of flight and skids, without the animation's: ACE's Velocity */
} acscope_velocity;

ACSCOPE_API void acscope_body_velocity(const acscope_body *body, acscope_velocity *velocity);

ACSCOPE_API void acscope_body_destroy(acscope_body *body);

/* ---- One sweep ---- */

enum {
    ACSCOPE_SHAPE_NONE = 0,
    ACSCOPE_SHAPE_TERRAIN = 1,
    ACSCOPE_SHAPE_CELL = 2,     /* an indoor cell's walls, floor and ceiling */
    ACSCOPE_SHAPE_BUILDING = 3, /* a building's shell */
    ACSCOPE_SHAPE_BSP = 4,      /* the polygons of an object's part */
    ACSCOPE_SHAPE_CYLINDER = 5,
    ACSCOPE_SHAPE_SPHERE = 6,
    ACSCOPE_SHAPE_LEDGE = 7,    /* the brink of a drop; the ids are those of the floor that ends */
    ACSCOPE_SHAPE_DEEP_SEA = 8, /* a landblock that is all water */
    ACSCOPE_SHAPE_VOID = 9,     /* the edge of the world, or of the game's data */
};

typedef struct acscope_touch {
    uint32_t shape;        /* ACSCOPE_SHAPE_ */
    uint32_t cell;         /* where it was met */
    uint32_t model;        /* the setup, model or environment that gives its shape; 0 for terrain */
    int32_t part;          /* which part, cylinder or sphere of the model */
    acscope_vector origin; /* where the model stands, in the landblock of `cell` */
    acscope_vector normal; /* of the surface, facing the body */
} acscope_touch;

typedef struct acscope_sweep {
    acscope_pose end;
    acscope_touch obstacle; /* the last thing that stopped or deflected the body; or all zeros */
} acscope_sweep;

/* Where the body would end up if it tried to move by `offset` at once: sliding along walls,
 * stepping up and down, stopping at ledges. The body itself stays as it is. `*touched` is each
 * shape that it met, the ground included, once and in order, and is valid until the body's next
 * sweep. Returns how many there are, or -1. */
ACSCOPE_API int acscope_body_sweep(acscope_body *body, const acscope_vector *offset,
                                   acscope_sweep *sweep, const acscope_touch **touched);

/* ---- What the retail client sends ---- */

/* The numbers that a message takes from its connection. */
typedef struct acscope_stamps {
    uint32_t order; /* counts every action that the client sends */
    uint32_t instance, server_control, teleport, force_position; /* as the server last sent them */
} acscope_stamps;

/* The message that the retail client would send for the last of these calls on the body:
 *
 *     _set_keys      MoveToState, unless nothing changed, or only the run key
 *     _charge_jump   MoveToState
 *     _release_jump  Jump
 *     _step          AutonomousPosition, in the steps in which one is due
 *
 * Returns its size, 0 when nothing is sent, or -1. The bytes begin at the opcode 0xF7B1, and are
 * valid until the decoder's next call. */
ACSCOPE_API int acscope_body_message(const acscope_body *body, acscope_decoder *decoder,
                                     const acscope_stamps *stamps, const uint8_t **bytes);

#ifdef __cplusplus
}
#endif

#endif
