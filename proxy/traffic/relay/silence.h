/* Notices that the server has stopped answering, and that it answers again. Starts zeroed. Times
 * are microseconds on any steady clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct silence {
    bool waiting;          /* something was sent since the last answer */
    bool newcomer_waiting; /* by a client that has never had one */
    bool declared;
    int64_t first_sent;
    int64_t last_sent;
    int64_t newcomer_sent;
} silence;

void silence_note_sent(silence *self, bool by_newcomer, int64_t now);

/* True if this ends a declared silence. */
bool silence_note_answer(silence *self);

/* True once for each silence, when it has lasted long enough to be sure of. */
bool silence_declare(silence *self, int64_t now);
