#include "proxy/analysis/diff/route/mistakes.h"

#include "physics/math/trig.h"
#include "proxy/support/base/memory.h"

enum { MOST_BEFORE = 256, MOST_AFTER = 256, CLOCK_STEPS = 120 };

/* The stations around the parting, between two at which the body was placed. */
typedef struct mistake_search {
    diff_route *route;
    route_station *first, *end;
    const route_station *origin; /* the first that the trace covers */
    vec3 their_origin;
    float their_heading;

    route_change best;
    float misfit; /* of the best, in metres; infinite while there is none */
    const char *name;
    text words;
} mistake_search;

static const char *const compass[] = {"east", "west", "north", "south", "higher", "lower"};

void mistakes_add_way(text *words, vec3 way, const char *const names[6]) {
    const float parts[] = {way.x, way.y, way.z};
    const size_t start = words->size;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (fabsf(parts[i]) >= 0.005F) {
            text_printf(words, "%s%.2f m %s", words->size > start ? ", " : "",
                        (double)fabsf(parts[i]), names[2 * i + (parts[i] < 0.0F)]);
        }
    }
}

/* The root of the mean square of the errors; infinite if the changed trace is off the route too. */
static float misfit_of(const mistake_search *self, const route_change *change) {
    float sum = 0.0F;
    size_t count = 0;
    for (route_station *at = self->first; at < self->end; at++) {
        route_look(self->route, at, change);
        if (at->is_covered && at->is_clear) {
            if (route_judge(self->route, at, change).fault != ROUTE_KEPT) {
                return INFINITY;
            }
            sum += vec3_length_squared(vec3_sub(at->their_place, at->place));
            count++;
        }
    }
    return 2 * count > (size_t)(self->end - self->first) ? sqrtf(sum / (float)count) : INFINITY;
}

/* Whether the change is now the best, in which case the caller puts it into `words`. One of
 * another name must fit clearly better than the simpler ones that came before it. */
static bool offer(mistake_search *self, route_change change, const char *name) {
    const float misfit = misfit_of(self, &change);
    if (!(misfit <
          self->misfit -
              (self->name != NULL && strcmp(name, self->name) == 0 ? 0.0F : TOLERANCE_FIT))) {
        return false;
    }
    self->best = change;
    self->misfit = misfit;
    self->name = name;
    self->words.size = 0;
    return true;
}

static route_change in_place(void) {
    route_change change = route_unchanged();
    change.ignores_headings = true;
    return change;
}

static route_change along_axes(vec3 from, vec3 to, const vec3 axes[3]) {
    route_change change = in_place();
    change.from = from;
    change.to = to;
    memcpy(change.axes, axes, sizeof change.axes);
    return change;
}

/* Tries the axes on the coordinates themselves, and then on the travel from the start. */
static bool offer_axes(mistake_search *self, const vec3 axes[3], const char *name) {
    const position start = self->origin->pose->place;
    const vec3 corner = vec3_sub(self->origin->place, start.frame.origin);
    return offer(self, along_axes(corner, corner, axes), name) ||
           offer(self, along_axes(self->their_origin, self->origin->place, axes), name);
}

static void try_axes(mistake_search *self) {
    static const struct {
        vec3 axes[3];
        const char *name, *words;
    } mistakes[] = {
        {{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}, "axes-swapped", "x and y are swapped"},
        {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, "axes-swapped", "y and z are swapped"},
        {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, "axes-swapped", "y is up and z is south"},
        {{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}, "axes-swapped", "x and z are swapped"},
        {{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, "mirrored", "x is mirrored"},
        {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, "mirrored", "y is mirrored"},
        {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, "mirrored", "z is mirrored"},
        {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, "mirrored", "x and y are both mirrored"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (offer_axes(self, mistakes[i].axes, mistakes[i].name)) {
            text_printf(&self->words, "%s (x is east, y north and z up)", mistakes[i].words);
        }
    }
}

/* The trace's travel is A's, scaled by the length of this and turned by its heading. */
static vec3 fit_travel(const mistake_search *self) {
    vec3 sum = VEC3_ZERO;
    float weight = 0.0F;
    for (const route_station *at = self->origin; at < self->end; at++) {
        const vec3 way = vec3_horizontal(vec3_sub(at->place, self->origin->place));
        const vec3 theirs = vec3_sub(at->their_place, self->their_origin);
        if (at->is_covered && at->is_clear) {
            sum = vec3_add(sum, (vec3){vec3_cross(theirs, way).z, vec3_dot(theirs, way), 0.0F});
            weight += vec3_length_squared(way);
        }
    }
    return weight > 0.0F ? vec3_scale(sum, 1.0F / weight) : (vec3){0, 1, 0};
}

static void try_scale_and_turn(mistake_search *self, vec3 fit) {
    const float scale = vec3_length(fit);
    const float less = 1.0F / fmaxf(scale, TOLERANCE_FACTOR);
    if (offer_axes(self, (vec3[]){{less, 0, 0}, {0, less, 0}, {0, 0, 1}}, "scale") ||
        offer_axes(self, (vec3[]){{less, 0, 0}, {0, less, 0}, {0, 0, less}}, "scale") ||
        offer(self,
              along_axes(self->their_origin, self->origin->place,
                         (vec3[]){{less, 0, 0}, {0, less, 0}, {0, 0, less}}),
              "scale")) {
        text_printf(&self->words,
                    "it travels %.3g times as far as A: look at its units and its run rate",
                    (double)scale);
    }
    const vec3 way = vec3_scale(fit, less);
    const float degrees = heading_difference(heading_of(fit), 0.0F);
    if (offer_axes(self, (vec3[]){{way.y, -way.x, 0}, {way.x, way.y, 0}, {0, 0, 1}}, "rotated")) {
        text_printf(
            &self->words,
            "it travels %.0f degrees to the %s of A's way (heading 0 is north, and 90 east)",
            (double)fabsf(degrees), degrees < 0.0F ? "left" : "right");
    }
}

/* Both clocks count from A's 0, which is `zero` on the trace's. */
static void try_rate(mistake_search *self, double rate, double zero) {
    route_change change = in_place();
    change.since = lineup_time_in_b(self->route->lined, 0.0);
    change.rate = rate;
    change.late = zero - change.since;
    if (offer(self, change, "clock")) {
        text_printf(&self->words,
                    "it takes %.4g times as long as A: look at its tick, and that t is in seconds",
                    rate);
    }
}

static void try_clocks(mistake_search *self) {
    for (int step = -CLOCK_STEPS; step <= CLOCK_STEPS; step++) {
        route_change change = in_place();
        change.late = step * TOLERANCE_TIMING / 2;
        if (offer(self, change, "delay")) {
            text_printf(&self->words, "it does everything %.2f s %s than A", fabs(change.late),
                        step < 0 ? "earlier" : "later");
        }
    }
    /* A hundredth apart, from a third to three times; then ticks and milliseconds for seconds. */
    for (int step = -CLOCK_STEPS; step <= CLOCK_STEPS; step++) {
        try_rate(self, round(100 * exp(step / 100.0)) / 100,
                 lineup_time_in_b(self->route->lined, 0.0));
    }
    static const double units[] = {PHYSICS_TICK_RATE, 2 * PHYSICS_TICK_RATE, 1000, PHYSICS_TICK,
                                   0.001};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        try_rate(self, units[i], 0.0);
    }
}

static void try_headings(mistake_search *self) {
    const float radian = (float)trig_degrees(1.0);
    const float offset = heading_difference(self->origin->heading, self->their_heading);
    const struct {
        float factor, offset;
        const char *words;
    } mistakes[] = {
        {-1, 0, "its heading runs anticlockwise"},
        {-1, 90, "its heading runs anticlockwise from east"},
        {radian, 0, "its heading is in radians"},
        {-radian, 0, "its heading is in radians, anticlockwise"},
        {-radian, 90, "its heading is in radians, anticlockwise from east"},
        {1, offset, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        route_change change = route_unchanged();
        change.heading_factor = mistakes[i].factor;
        change.heading_offset = mistakes[i].offset;
        if (!offer(self, change, "heading")) {
            continue;
        }
        if (mistakes[i].words != NULL) {
            text_add(&self->words, mistakes[i].words);
        } else {
            text_printf(&self->words, "its heading is always %.0f degrees to the %s",
                        (double)fabsf(offset), offset > 0.0F ? "left" : "right");
        }
        text_add(&self->words, " (A's is in degrees: 0 is north and 90 east)");
        return;
    }
}

static void try_all(mistake_search *self) {
    const vec3 fit = fit_travel(self);
    const vec3 offset = vec3_sub(self->their_origin, self->origin->place);
    const route_change plain = in_place();
    if (isfinite(misfit_of(self, &plain))) {
        try_headings(self);
        return;
    }
    const bool is_offset = vec3_length(offset) > self->route->tolerance;
    if (is_offset &&
        offer(self, along_axes(self->their_origin, self->origin->place, plain.axes), "offset")) {
        text_add(&self->words, "the movement is A's");
    } else {
        try_axes(self);
        try_scale_and_turn(self, fit);
        try_clocks(self);
    }
    if (self->name == NULL && vec3_length(fit) < TOLERANCE_PACE) {
        self->name = "still";
        text_add(&self->words, "it hardly moves");
        return;
    }
    const bool is_moved = vec3_equal(self->best.to, self->origin->place) &&
                          vec3_equal(self->best.from, self->their_origin) && is_offset;
    if (self->name != NULL && is_moved) {
        text_add(&self->words, ", but from a start ");
        mistakes_add_way(&self->words, offset, compass);
    }
}

const char *mistakes_explain(diff_route *self, size_t parted, text *words) {
    mistake_search found = {.route = self, .first = self->stations + parted, .misfit = INFINITY};
    for (size_t i = 0;
         i < MOST_BEFORE && found.first > self->stations && found.first->pose->placed == NULL;
         i++) {
        found.first--;
    }
    found.end = self->stations + parted + 1;
    for (size_t i = 0; i < MOST_AFTER && found.end < self->stations + self->count &&
                       found.end->pose->placed == NULL;
         i++) {
        found.end++;
    }
    for (route_station *at = found.end; at-- > self->stations;) {
        at->is_covered &= at >= found.first;
        found.origin = at->is_covered && at->is_clear ? at : found.origin;
    }
    if (found.origin != NULL) {
        found.their_origin = found.origin->their_place;
        found.their_heading = found.origin->their_heading;
        try_all(&found);
    }
    text_add(words, found.name != NULL ? text_string(&found.words) : "");
    text_free(&found.words);
    return found.name;
}
