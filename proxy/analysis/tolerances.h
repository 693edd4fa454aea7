/* What is known of how far healthy play strays from our model of it. Every limit in analysis/ is
 * one of these, a constant of the game (physics/constants.h, physics/motion/motion.h), or a sum or
 * small multiple of them. A link's own noise is measured on each session, and added. */
#pragma once

#include "physics/constants.h"

/* ---- Seconds ---- */

/* The longest usual physics tick: the first drawn frame after 1/30 s. Retail recordings have means
 * of 0.0337 and 0.038. */
#define TOLERANCE_TICK 0.04

/* By which the time between two reports can differ from the time that the body lived, on a quiet
 * link: a tick at one end, and an animation frame and a drawn frame at the other. */
#define TOLERANCE_TIMING 0.10

/* That one stalled frame holds a body back, to be made up later: the client's longest step. */
#define TOLERANCE_HITCH 0.2

/* That a start, a stop or a landing lasts. The longest measured is the landing's 16 frames. */
#define TOLERANCE_LINK 0.6

/* Within which the other end has answered, or a key has taken effect: retail's report timer. */
#define TOLERANCE_ANSWER 1.0

/* That an animation of unknown length can hold up the keys: getting up, with a stance behind it. */
#define TOLERANCE_ANIMATION 3.0

/* By which the clock in a datagram's header can be stale: a retail client's counts half seconds. */
#define TOLERANCE_HEADER_TICK 0.5

/* Worth of its speed that a body skids on the level: the integral of PHYSICS_FRICTION, 1 / ln 20.
 */
#define FLIGHT_SKID_SECONDS (1.0F / 3.0F)

/* A landing at v m/s on a slope of a skids this times v sin(a) cos(a) metres. In ACE's runs on
 * slopes of 10 to 30 degrees it is 0.50 to 0.54; the rest is for ground that is not one plane. */
#define FLIGHT_SLOPE_SKID 0.75F

/* ---- Metres ---- */

/* Between two accounts of one place: floats in a landblock, after a sweep or two. */
#define TOLERANCE_ROUNDING 0.002F

/* That the prediction misses a healthy report by, once its timing is fitted: under half a frame of
 * running, which is 0.133. */
#define TOLERANCE_FIT 0.06F

/* That an animation may move a standing body. A change of stance was measured at 0.25. */
#define TOLERANCE_NUDGE 0.3F

/* That a start or a stop adds or costs. The most measured is 0.93, for a stop in the Magic stance.
 */
#define TOLERANCE_COAST 1.0F

/* ---- Degrees ---- */

/* One frame of turning in place: 0.05 rad. */
#define TOLERANCE_TURN_FRAME 3.0F

/* ---- Ratios ---- */

/* Between two accounts of one speed factor or run rate: floats, and a point of skill. */
#define TOLERANCE_FACTOR 0.001F

/* By which a steady pace may differ from ours: the sources for a walk and a sidestep differ so. */
#define TOLERANCE_PACE 0.04F

/* ---- Where a finding begins: these are chosen, and not measured ---- */

/* Metres that a jump may end from where its launch leads: less than half a body's radius. A retail
 * standing jump ends where it began, to the bit. */
#define DRIFT_TOLERANCE 0.2F

/* The share of the commanded travel below which a body is blocked, and not merely slow. It is what
 * a slide at 57 degrees to a wall leaves. */
#define SPAN_STALLED_SHARE 0.3F

/* The share that is left to a body turned aside by 45 degrees. With game data, one that is turned
 * further by nothing is worth telling of. */
#define SPAN_DEFLECTED_SHARE 0.5F

/* The least z of the normal of a surface that turns no jump aside: the cosine of about a degree. */
#define DRIFT_LEVEL_Z 0.9998F

/* Degrees within which the drifts of two jumps count as one way: about half a point of eight. */
#define DRIFT_SAME_BEARING 25.0F

/* Metres within which a drawn-only part is named: a shape made up from its bounds can lie well
 * outside it. */
#define BLOCKAGE_DRAWN_REACH 3.0F

/* The factor, either way, beyond which an object's scale is taken for a damaged one. */
#define SCENE_GREATEST_SCALE 100.0F

/* The factor by which a link's worst delay may exceed the worst of the few that were measured. Of
 * four that are spread evenly, the worst is expected at four fifths of the range. */
#define LINK_NOISE_MARGIN 1.25

/* ---- How much evidence: these are chosen too ---- */

enum {
    /* Samples of a link's noise that are kept: about a minute of moving. */
    LINK_NOISE_MEMORY = 48,
    /* Different times in a capture, fewer than which may share a step by chance. */
    LINK_NOISE_MOMENTS = 8,
    /* Echo requests over which the lag behind the client's clock is averaged. */
    LINK_NOISE_LAG_MEMORY = 8,
    /* Changes of one key at a time, after which a client is taken to send them as retail does. Of
     * retail's 2,004 recorded MoveToStates two swap keys, and neither lets go of one that moves. */
    STOPS_LEAST_CHANGES = 3,
    /* Legs that a second mistake needs: one more than any first does. */
    CASEBOOK_SECOND_MISTAKE_LEGS = 5,
};
