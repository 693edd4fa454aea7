/* The clips that a body is playing: a queue of links, each played once, and then a looping cycle.
 *
 * Travel comes in whole frames. Each frame that is crossed adds its root offset, and then the
 * drive for as long as the frame lasted. With no clip to play, the drive acts continuously. */
#pragma once

#include "physics/gait/table.h"
#include "physics/math/frame.h"

/* Six queued actions with their ways in and out stay below this. Beyond it the oldest link is
 * skipped. */
enum { GAIT_MOST_LINKS = 24 };

/* What the cycle and the modifiers add to the clips' own travel. */
typedef struct gait_drive {
    vec3 velocity; /* metres a second in body axes */
    float omega;   /* radians a second anticlockwise */
} gait_drive;

typedef struct gait_playing {
    const gait_clip *clip;
    float frame_rate;    /* the clip's, times the speed it was asked for at */
    motion_command goal; /* the command that queued it */
} gait_playing;

/* All zeros is an empty sequence. */
typedef struct gait_sequence {
    gait_drive drive;
    float frame; /* where the first link, or else the cycle, has got to */
    uint32_t link_count;
    gait_playing cycle; /* its clip is NULL when there is none */
    gait_playing links[GAIT_MOST_LINKS];
} gait_sequence;

/* Queues every clip of `link`, which may be NULL, behind the links already there. This cuts the
 * cycle off, so gait_sequence_loop must follow. */
void gait_sequence_queue(gait_sequence *sequence, const gait_motion *link, float speed,
                         motion_command goal);

/* Makes `cycle` what follows the links, and its velocity and omega the whole drive. Only its last
 * clip loops; any before that are queued. */
void gait_sequence_loop(gait_sequence *sequence, const gait_motion *cycle, float speed,
                        motion_command goal);

/* Changes the cycle's pace without restarting it. */
void gait_sequence_set_speed(gait_sequence *sequence, float speed);

/* Adds the velocity and omega of `motion` to the drive; a negated speed takes them out again. */
void gait_sequence_add_drive(gait_sequence *sequence, const gait_motion *motion, float speed);

/* Plays the last links, as far back as they lead to `goal`, `factor` times as fast. */
void gait_sequence_hasten_links(gait_sequence *sequence, motion_command goal, float factor);

/* Drops all but the first `count` links. */
void gait_sequence_keep_links(gait_sequence *sequence, uint32_t count);

/* Plays on for `seconds`, and gives the travel and turn in the axes that the body began in. */
void gait_sequence_play(gait_sequence *sequence, float seconds, frame *travel);

/* The root's travel, in body axes, from the middle of the frame that is playing to now. */
vec3 gait_sequence_part_frame(const gait_sequence *sequence);
