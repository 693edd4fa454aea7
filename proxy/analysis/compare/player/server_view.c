#include "proxy/analysis/compare/player/server_view.h"

#define SERVER_TICK ((double)PHYSICS_TICK)
#define SLOWEST_PACE 1.0F /* metres a second: under any walk */
#define GAP_STEP 0.05F    /* metres */
#define KEPT 0.98F        /* of the earlier errors and echoes, at each position */

/* Measured on Turbine's servers. */
#define LASTING 0.7F /* of how far it is from the client's way, by its next position */
/* Seconds that it may stay at a report. It comes half that early. */
#define LINGER (3.0 * SERVER_TICK)
#define LINGERING_PULL 0.75 /* towards that report, which it gives about half of those times */
#define TELLING_ECHOES 0.1F /* the share of its positions that shows it to be such a server */

static server_view_point *point_at(server_view *self, size_t number) {
    return &self->points[number % SERVER_VIEW_POINTS];
}

static size_t oldest(const server_view *self) {
    return self->count > SERVER_VIEW_POINTS ? self->count - SERVER_VIEW_POINTS : 0;
}

static position place_at(const server_view *self, double time) {
    const server_view_point *later = &self->points[(self->count - 1) % SERVER_VIEW_POINTS];
    for (size_t number = self->count - 1; number-- > oldest(self) && later->time > time;) {
        const server_view_point *earlier = &self->points[number % SERVER_VIEW_POINTS];
        if (earlier->time <= time) {
            float share = (float)((time - earlier->time) / (later->time - earlier->time));
            return position_moved(earlier->place,
                                  vec3_scale(position_offset(earlier->place, later->place), share));
        }
        later = earlier;
    }
    return later->place;
}

void server_view_extend(server_view *self, const predictor *client, double time) {
    if (self->count == 0 || time <= point_at(self, self->count - 1)->time) {
        return;
    }
    double from =
        fmax(point_at(self, self->count - 1)->time, time - SERVER_VIEW_LAGS * SERVER_TICK);
    body_surroundings around = predictor_unobserved(client);
    course runner = predictor_peek(client, from);
    double clock = fmax(from, client->clock);
    int steps = (int)ceil((time - from) / SERVER_TICK);
    for (int i = 1; i <= steps; i++) {
        double next = i == steps ? time : from + i * SERVER_TICK;
        course_run(&runner, &around, next - clock);
        clock = fmax(clock, next);
        *point_at(self, self->count++) = (server_view_point){
            next, leash_hold(&client->leash, client->last.place, &runner), false};
    }
}

void server_view_report(server_view *self, double time, position place, bool afresh) {
    if (afresh || self->count == 0) {
        self->count = 0;
        self->offset = VEC3_ZERO;
    } else if (time > self->report_time) {
        vec3 error = position_offset(point_at(self, self->count - 1)->place, place);
        size_t first = self->unreported > oldest(self) ? self->unreported : oldest(self);
        for (size_t number = first; number < self->count; number++) {
            server_view_point *point = point_at(self, number);
            double share = (point->time - self->report_time) / (time - self->report_time);
            point->place = position_moved(point->place, vec3_scale(error, (float)share));
        }
    }
    *point_at(self, self->count++) = (server_view_point){time, place, true};
    self->unreported = self->count;
    self->report_time = time;
}

static double lag_of(const server_view *self) {
    int best = 0;
    for (int i = 1; i < SERVER_VIEW_LAGS; i++) {
        best = self->errors[i] < self->errors[best] ? i : best;
    }
    return best * SERVER_TICK;
}

bool server_view_is_moving(const server_view *self, double time) {
    return position_distance_xy(place_at(self, time - SERVER_VIEW_LAGS * SERVER_TICK / 2.0),
                                place_at(self, time)) > FIT_MATCH;
}

/* A server that takes up each report is drawn to it, and waits there a moment. */
static double drawn_to_report(const server_view *self, double due) {
    for (size_t number = self->count;
         self->echo_share > TELLING_ECHOES && number-- > oldest(self);) {
        const server_view_point *point = &self->points[number % SERVER_VIEW_POINTS];
        if (point->is_report && point->time < due + LINGER / 2.0 && point->time > due - LINGER) {
            return due + LINGERING_PULL * (point->time - due);
        }
    }
    return due;
}

/* On the move, what lasts of its last offset is a matter of time, and so follows the way's bends.
 */
position server_view_predict(const server_view *self, double time) {
    double due = time - lag_of(self);
    vec3 offset = vec3_scale(self->offset, LASTING);
    vec3 velocity =
        vec3_scale(position_offset(place_at(self, due - LINGER), place_at(self, due + LINGER)),
                   (float)(0.5 / LINGER));
    if (vec3_length(velocity) < SLOWEST_PACE) {
        return position_moved(place_at(self, due), offset);
    }
    due += vec3_dot(offset, velocity) / vec3_length_squared(velocity);
    return place_at(self, drawn_to_report(self, due));
}

void server_view_learn(server_view *self, double time, position place, bool is_echo) {
    self->offset = vec3_horizontal(position_offset(place_at(self, time - lag_of(self)), place));
    if (!server_view_is_moving(self, time)) {
        return;
    }
    for (int i = 0; i < SERVER_VIEW_LAGS; i++) {
        float error = position_distance_xy(place_at(self, time - i * SERVER_TICK), place);
        self->errors[i] = KEPT * self->errors[i] + fminf(error, 2.0F * TOLERANCE_COAST);
    }
    self->echo_share = KEPT * self->echo_share + (is_echo ? 1.0F - KEPT : 0.0F);
    self->lag_sum += lag_of(self);
    float gap = position_distance_xy(place_at(self, time), place);
    self->gaps[(size_t)fminf(gap / GAP_STEP + 0.5F, SERVER_VIEW_GAPS - 1)]++;
    self->gap_count++;
    self->widest_gap = fmaxf(self->widest_gap, gap);
}

static double gap_within(const server_view *self, double share) {
    uint32_t seen = self->gaps[0];
    int step = 0;
    while (seen < share * self->gap_count && step + 1 < SERVER_VIEW_GAPS) {
        seen += self->gaps[++step];
    }
    return step * (double)GAP_STEP;
}

void server_view_describe(const server_view *self, text *out) {
    if (self->gap_count > 0) {
        text_printf(out,
                    "The server computes the player's position, about %.2f s behind the client. "
                    "On the move the two were %.2f m apart at the median, %.2f m at the 90th "
                    "percentile and %.2f m at worst, over %u positions.",
                    self->lag_sum / self->gap_count, gap_within(self, 0.5), gap_within(self, 0.9),
                    (double)self->widest_gap, (unsigned)self->gap_count);
    }
}
