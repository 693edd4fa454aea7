/* Every kind of finding, the most harmful first: its constant, its name, and who is usually to
 * blame. The list is here so that a filter knows the names. docs/findings.md explains each. */
#pragma once

#define FINDING_KINDS(KIND)                                                                        \
    KIND(HANDSHAKE, "handshake", CLIENT)                                                           \
    KIND(STALLED, "stalled", LINK)                                                                 \
    KIND(MALFORMED, "malformed", CLIENT)                                                           \
    KIND(FACING, "facing", CLIENT)                                                                 \
    KIND(UNEXPLAINED, "unexplained", CLIENT)                                                       \
    KIND(UNSENT_KEY, "unsent-key", CLIENT)                                                         \
    KIND(UNDECLARED_SIDESTEP, "undeclared-sidestep", CLIENT)                                       \
    KIND(JUMP_LAUNCH, "jump-launch", CLIENT)                                                       \
    KIND(AIRBORNE_DRIFT, "airborne-drift", CLIENT)                                                 \
    KIND(BLOCKED, "blocked", CLIENT)                                                               \
    KIND(SPEED_MISMATCH, "speed-mismatch", CLIENT)                                                 \
    KIND(RAW_STATE, "raw-state", CLIENT)                                                           \
    KIND(RELAY_MISMATCH, "relay-mismatch", SERVER)                                                 \
    KIND(MISSING_RELAY, "missing-relay", SERVER)                                                   \
    KIND(WRONG_CELL, "wrong-cell", CLIENT)                                                         \
    KIND(STALE_STAMP, "stale-stamp", CLIENT)                                                       \
    KIND(CANCELLED_MOVE, "cancelled-move", CLIENT)                                                 \
    KIND(CONTACT, "contact", CLIENT)                                                               \
    KIND(SNAP_BACK, "snap-back", SERVER)                                                           \
    KIND(CADENCE, "cadence", CLIENT)                                                               \
    KIND(SEQUENCE, "sequence", CLIENT)                                                             \
    KIND(GAIT, "gait", CLIENT)                                                                     \
    KIND(JUMP_FORM, "jump-form", CLIENT)
