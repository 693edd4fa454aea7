#include "proxy/traffic/relay/silence.h"

enum {
    /* A login is answered at once. */
    NEWCOMER_PATIENCE_MICROSECONDS = 2000000,
    /* In play, only a client that keeps sending counts: its last words are never answered. In
     * retail recordings one goes on for up to 3.7 s after the server has ended the session. */
    SESSION_PATIENCE_MICROSECONDS = 5000000,
};

void silence_note_sent(silence *self, bool by_newcomer, int64_t now) {
    /* After a long pause, what went unanswered before it was the end of an earlier session. */
    if (!self->waiting || now - self->last_sent > SESSION_PATIENCE_MICROSECONDS) {
        self->waiting = true;
        self->first_sent = now;
    }
    if (by_newcomer && !self->newcomer_waiting) {
        self->newcomer_waiting = true;
        self->newcomer_sent = now;
    }
    self->last_sent = now;
}

bool silence_note_answer(silence *self) {
    bool was_declared = self->declared;
    *self = (silence){0};
    return was_declared;
}

bool silence_declare(silence *self, int64_t now) {
    if (self->declared) {
        return false;
    }
    self->declared =
        self->last_sent - self->first_sent >= SESSION_PATIENCE_MICROSECONDS ||
        (self->newcomer_waiting && now - self->newcomer_sent >= NEWCOMER_PATIENCE_MICROSECONDS);
    return self->declared;
}
