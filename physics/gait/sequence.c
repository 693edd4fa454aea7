#include "physics/gait/sequence.h"

#include <string.h>

#include "physics/constants.h"

/* Frames a second. It bounds the work in a step; the fastest real animation plays at about 300. */
#define FRAME_RATE_LIMIT 10000.0F

static gait_playing *current(gait_sequence *sequence) {
    return sequence->link_count > 0 ? &sequence->links[0] : &sequence->cycle;
}

static float limited(float frame_rate) {
    return fminf(fmaxf(frame_rate, -FRAME_RATE_LIMIT), FRAME_RATE_LIMIT);
}

static float frame_rate_at(const gait_clip *clip, float speed) {
    return limited(clip->frame_rate * speed);
}

static void rewind_current(gait_sequence *sequence) {
    const gait_playing *playing = current(sequence);
    bool backwards = playing->clip != NULL && playing->frame_rate < 0.0F;
    sequence->frame = backwards ? (float)playing->clip->frame_count - PHYSICS_EPSILON : 0.0F;
}

static void drop_first_link(gait_sequence *sequence) {
    sequence->link_count--;
    memmove(sequence->links, sequence->links + 1, sequence->link_count * sizeof(gait_playing));
    rewind_current(sequence);
}

static void queue_clip(gait_sequence *sequence, const gait_clip *clip, float speed,
                       motion_command goal) {
    if (sequence->link_count == GAIT_MOST_LINKS) {
        drop_first_link(sequence);
    }
    sequence->links[sequence->link_count++] =
        (gait_playing){clip, frame_rate_at(clip, speed), goal};
    if (sequence->link_count == 1) {
        rewind_current(sequence);
    }
}

void gait_sequence_queue(gait_sequence *sequence, const gait_motion *link, float speed,
                         motion_command goal) {
    for (uint32_t i = 0; link != NULL && i < link->clip_count; i++) {
        queue_clip(sequence, &link->clips[i], speed, goal);
    }
}

void gait_sequence_loop(gait_sequence *sequence, const gait_motion *cycle, float speed,
                        motion_command goal) {
    sequence->cycle = (gait_playing){NULL, 0.0F, goal};
    if (cycle->clip_count > 0) {
        uint32_t last = cycle->clip_count - 1;
        for (uint32_t i = 0; i < last; i++) {
            queue_clip(sequence, &cycle->clips[i], speed, goal);
        }
        sequence->cycle.clip = &cycle->clips[last];
    }
    gait_sequence_set_speed(sequence, speed);
    if (sequence->link_count == 0) {
        rewind_current(sequence);
    }
    sequence->drive = (gait_drive){vec3_scale(cycle->velocity, speed), cycle->omega * speed};
}

void gait_sequence_set_speed(gait_sequence *sequence, float speed) {
    if (sequence->cycle.clip != NULL) {
        sequence->cycle.frame_rate = frame_rate_at(sequence->cycle.clip, speed);
    }
}

void gait_sequence_hasten_links(gait_sequence *sequence, motion_command goal, float factor) {
    for (uint32_t i = sequence->link_count; i-- > 0 && sequence->links[i].goal == goal;) {
        sequence->links[i].frame_rate = limited(sequence->links[i].frame_rate * factor);
    }
}

void gait_sequence_add_drive(gait_sequence *sequence, const gait_motion *motion, float speed) {
    sequence->drive.velocity = vec3_add_scaled(sequence->drive.velocity, motion->velocity, speed);
    sequence->drive.omega += motion->omega * speed;
}

void gait_sequence_keep_links(gait_sequence *sequence, uint32_t count) {
    if (count >= sequence->link_count) {
        return;
    }
    sequence->link_count = count;
    if (count == 0) {
        rewind_current(sequence);
    }
}

/* Travel as it adds up during one call of gait_sequence_play. */

static inline void add_turn(frame *travel, float radians) {
    if (radians != 0.0F) {
        quaternion turn = quaternion_from_turn(vec3_make(0.0F, 0.0F, radians));
        travel->rotation = quaternion_multiply(travel->rotation, turn);
    }
}

/* The drive's velocity keeps to the axes that the step began in, however the body has turned. */
static inline void add_drive(frame *travel, gait_drive drive, float seconds) {
    travel->origin = vec3_add_scaled(travel->origin, drive.velocity, seconds);
    add_turn(travel, drive.omega * seconds);
}

/* A frame played forwards steps off in the direction reached so far. One played backwards is
 * taken away in the axes that the step began in. */
static inline void add_frame(frame *travel, const gait_playing *playing, uint32_t index,
                             gait_drive drive) {
    const gait_clip *clip = playing->clip;
    vec3 offset = clip->offsets != NULL ? clip->offsets[index] : clip->even_offset;
    float turn = clip->turns != NULL ? clip->turns[index] : 0.0F;
    if (playing->frame_rate > 0.0F) {
        travel->origin = frame_to_parent(*travel, offset);
        add_turn(travel, turn);
    } else {
        travel->origin = vec3_sub(travel->origin, offset);
        add_turn(travel, -turn);
    }
    float frame_rate = fabsf(playing->frame_rate);
    if (frame_rate > PHYSICS_EPSILON) {
        add_drive(travel, drive, 1.0F / frame_rate);
    }
}

/* Each of these plays the current clip for `*seconds`. If the clip ends first, it returns true
 * and leaves the time that is still to play. */

/* A clip's last frame is never applied: the first frame of the next clip stands in for it. */
static bool play_forwards(gait_sequence *sequence, float *seconds, frame *travel) {
    const gait_playing *playing = current(sequence);
    uint32_t last = playing->clip->frame_count - 1;
    uint32_t index = (uint32_t)sequence->frame;
    sequence->frame += playing->frame_rate * *seconds;
    for (; index < last && (float)(index + 1) <= sequence->frame; index++) {
        add_frame(travel, playing, index, sequence->drive);
    }
    float beyond = sequence->frame - (float)last - 1.0F;
    *seconds = playing->frame_rate > PHYSICS_EPSILON ? beyond / playing->frame_rate : 0.0F;
    return beyond >= 0.0F;
}

static bool play_backwards(gait_sequence *sequence, float *seconds, frame *travel) {
    const gait_playing *playing = current(sequence);
    uint32_t last = playing->clip->frame_count - 1;
    uint32_t index = sequence->frame < (float)last ? (uint32_t)sequence->frame : last;
    sequence->frame += playing->frame_rate * *seconds;
    for (; index > 0 && (float)index > sequence->frame; index--) {
        add_frame(travel, playing, index, sequence->drive);
    }
    if (sequence->frame >= 0.0F) {
        return false;
    }
    add_frame(travel, playing, 0, sequence->drive);
    bool has_pace = playing->frame_rate < -PHYSICS_EPSILON;
    *seconds = has_pace ? sequence->frame / playing->frame_rate : 0.0F;
    return true;
}

static bool play_current(gait_sequence *sequence, float *seconds, frame *travel) {
    const gait_playing *playing = current(sequence);
    if (playing->frame_rate > 0.0F) {
        return play_forwards(sequence, seconds, travel);
    }
    if (playing->frame_rate < 0.0F) {
        return play_backwards(sequence, seconds, travel);
    }
    add_drive(travel, sequence->drive, *seconds);
    return false;
}

static void begin_next_clip(gait_sequence *sequence, frame *travel) {
    if (sequence->link_count > 0) {
        drop_first_link(sequence);
    } else {
        rewind_current(sequence);
    }
    const gait_playing *next = current(sequence);
    if (next->frame_rate > 0.0F) {
        add_frame(travel, next, 0, sequence->drive);
    }
}

void gait_sequence_play(gait_sequence *sequence, float seconds, frame *travel) {
    *travel = FRAME_IDENTITY;
    while (play_current(sequence, &seconds, travel)) {
        begin_next_clip(sequence, travel);
    }
}

vec3 gait_sequence_part_frame(const gait_sequence *sequence) {
    const gait_clip *clip =
        sequence->link_count > 0 ? sequence->links[0].clip : sequence->cycle.clip;
    if (clip == NULL) {
        return VEC3_ZERO;
    }
    float whole = fminf(fmaxf(floorf(sequence->frame), 0.0F), (float)(clip->frame_count - 1));
    vec3 offset = clip->offsets != NULL ? clip->offsets[(uint32_t)whole] : clip->even_offset;
    return vec3_scale(offset, sequence->frame - whole - 0.5F);
}
