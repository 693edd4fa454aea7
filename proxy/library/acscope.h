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

/* ---- Captures ---- */

typedef struct acscope_capture acscope_capture;

enum {
    ACSCOPE_ALL = 1,     /* every message, not only movement */
    ACSCOPE_COMPARE = 2, /* samples, unscored spans and findings too */
};

/* Opens any capture that `acscope replay` reads. `flags` are ORed together. `filter` is an
 * expression as for --filter, and `dat_folder` as for --dat; either may be NULL. */
ACSCOPE_API acscope_capture *acscope_capture_open(const char *path, unsigned flags,
                                                  const char *filter, const char *dat_folder);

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

/* Replaces the whole state of the keys, from the next step on. Returns 0, or -1. */
ACSCOPE_API int acscope_body_set_keys(acscope_body *body, const acscope_keys *keys);

/* Jumps with this upward speed, in metres a second. Returns 0, or -1 when not on the ground. */
ACSCOPE_API int acscope_body_jump(acscope_body *body, float upward_speed);

/* One step of at most 2 seconds; the client's is about 1/30. The same calls give the same bits on
 * every machine. `after` may be NULL. Returns 0, or -1. */
ACSCOPE_API int acscope_body_step(acscope_body *body, float seconds, acscope_pose *after);

ACSCOPE_API void acscope_body_destroy(acscope_body *body);

#ifdef __cplusplus
}
#endif

#endif
