#include "proxy/traffic/relay/lingering.h"

static bool is_close(const lingering *self, int64_t now) {
    return now - self->last_passed < LINGER_MICROSECONDS;
}

void lingering_note_passed(lingering *self, direction way, int64_t now) {
    self->followed_closely[self->last_way] = is_close(self, now);
    self->last_way = way;
    self->last_passed = now;
    if (self->barred_rounds > 0) {
        self->barred_rounds--;
    }
}

void lingering_note_gave_way(lingering *self, int64_t waited) {
    if (waited > LINGER_CROWDED_MICROSECONDS) {
        self->barred_rounds = LINGER_BARRED_ROUNDS;
    }
}

bool lingering_is_worthwhile(const lingering *self, int64_t now) {
    return self->barred_rounds == 0 && self->followed_closely[self->last_way] &&
           is_close(self, now);
}
