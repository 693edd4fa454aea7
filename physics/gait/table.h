/* What a kind of body can do: the animations that move it, looked up by command.
 *
 * This is the one interface to both sources, the built-in human (human.h) and a motion table from
 * the game's files (dat_table.h). Whatever a table returns stays valid for as long as the table. */
#pragma once

#include "physics/math/vec3.h"
#include "physics/motion/command.h"

/* A stretch of an animation, reduced to how each frame moves the body's root. */
typedef struct gait_clip {
    float frame_rate;     /* frames a second at speed 1; negative plays backwards */
    uint32_t frame_count; /* at least 1 */
    const vec3 *offsets;  /* metres in body axes, one for each frame; or NULL */
    vec3 even_offset;     /* the offset of every frame when `offsets` is NULL */
    const float *turns;   /* radians anticlockwise, one for each frame; or NULL */
} gait_clip;

/* One entry of a table: clips played in order, and a velocity that is added to their travel. */
typedef struct gait_motion {
    const gait_clip *clips;
    uint32_t clip_count;
    vec3 velocity;         /* metres a second in body axes, at speed 1 */
    float omega;           /* radians a second anticlockwise, at speed 1 */
    bool bars_modifiers;   /* of a cycle: no turn or sidestep can be added to it */
    bool starts_from_rest; /* of a cycle: it can only follow the style's resting substate */
} gait_motion;

typedef enum gait_role {
    GAIT_CYCLE,    /* loops for as long as its substate lasts */
    GAIT_MODIFIER, /* adds its velocity and omega to whatever is playing */
    GAIT_LINK,     /* plays once, on the way from a substate to something else */
} gait_role;

typedef struct gait_key {
    gait_role role;
    motion_command style;   /* MOTION_NONE asks for a modifier that serves every style */
    motion_command command; /* for a link, the substate it leaves; MOTION_NONE for any */
    motion_command to;      /* links only: the substate, style or action it leads to */
} gait_key;

/* A source embeds this as its first member. */
typedef struct gait_table gait_table;
struct gait_table {
    motion_command default_style;

    /* The substate in which `style` rests, usually Ready; MOTION_NONE for an unknown style. */
    motion_command (*resting_substate)(const gait_table *table, motion_command style);

    /* The entry with exactly this key, or NULL. Falling back on other keys is the caller's job. */
    const gait_motion *(*find)(const gait_table *table, gait_key key);
};
