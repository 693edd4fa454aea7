#include "proxy/analysis/diff/choice.h"

#include "proxy/analysis/diff/lineup/lineup.h"

/* A server relays a position to the bit, so an observer's poses are among the client's own. */
enum { MOST_SAMPLES = 64, MOST_OVERLAYS = 64 };

/* What a file with no session gives: it matches nothing, at no time. */
static const trajectory nobody = {.kind = TRAJECTORY_CLIENT};

typedef struct wanted {
    uint32_t session; /* 0 for any */
    uint32_t object;  /* 0 for a recording's own player, and for any body of a trace */
    bool only_clients;
} wanted;

static bool suits(const trajectory *body, wanted wish) {
    if ((wish.session != 0 && body->session != wish.session) ||
        (wish.only_clients && body->kind != TRAJECTORY_CLIENT)) {
        return false;
    }
    return wish.object != 0 ? body->object == wish.object : body->kind != TRAJECTORY_OBSERVED;
}

static const trajectory *busiest(const diff_side *file, wanted wish) {
    const trajectory *best = NULL;
    for (size_t i = 0; i < file->trajectory_count; i++) {
        const trajectory *body = file->trajectories[i];
        if (suits(body, wish) && (best == NULL || body->action_count + body->pose_count >
                                                      best->action_count + best->pose_count)) {
            best = body;
        }
    }
    return best;
}

static bool reported(const trajectory *client, position place) {
    for (size_t i = 0; i < client->pose_count; i++) {
        const position own = client->poses[i].place;
        if (own.cell == place.cell && vec3_equal(own.frame.origin, place.frame.origin)) {
            return true;
        }
    }
    return false;
}

/* The same character on another day is no observation of this session. */
static bool is_same_occasion(const trajectory *client, const trajectory *observed) {
    const size_t stride = observed->pose_count / MOST_SAMPLES + 1;
    size_t sampled = 0;
    size_t relayed = 0;
    for (size_t i = 0; i < observed->pose_count; i += stride, sampled++) {
        relayed += reported(client, observed->poses[i].place);
    }
    return observed->action_count > 0 && relayed > 0 && 4 * relayed >= sampled;
}

static const trajectory *counterpart(const diff_side *file, const trajectory *player,
                                     const choice_wishes *wishes) {
    const uint32_t session = wishes->sessions[SIDE_B];
    if (player->object != 0) {
        const trajectory *own = busiest(file, (wanted){session, player->object, true});
        const trajectory *seen = busiest(file, (wanted){session, player->object, false});
        if (own != NULL) {
            return own;
        }
        if (seen != NULL && !wishes->own_players && is_same_occasion(player, seen)) {
            return seen;
        }
    }
    return busiest(file, (wanted){.session = session});
}

/* How well a trace with no inputs lies over a body of A. A shared id outweighs the rest. */
static double fit_of(const trajectory *body, const trajectory *trace) {
    lineup lined = {0};
    lineup_by_place(&lined, body, trace);
    const double score = lined.score;
    lineup_free(&lined);
    return score > 0.0 && body->object != 0 && body->object == trace->object ? score + 1.0e6
                                                                             : score;
}

static void choose_by_place(const diff_side sides[SIDE_COUNT], const choice_wishes *wishes,
                            const trajectory *chosen[SIDE_COUNT]) {
    const trajectory *const given[] = {chosen[SIDE_A], chosen[SIDE_B]};
    double best = fit_of(given[SIDE_A], given[SIDE_B]);
    size_t tried = 0;
    for (size_t j = 0; j < sides[SIDE_B].trajectory_count; j++) {
        const trajectory *trace = sides[SIDE_B].trajectories[j];
        for (size_t i = 0; i < sides[SIDE_A].trajectory_count && tried < MOST_OVERLAYS; i++) {
            const trajectory *body = sides[SIDE_A].trajectories[i];
            const uint32_t session = wishes->sessions[SIDE_A];
            if (trace->has_keys || body->pose_count == 0 ||
                (session != 0 && body->session != session)) {
                continue;
            }
            tried++;
            const double fit = fit_of(body, trace);
            if (fit > best) {
                best = fit;
                chosen[SIDE_A] = body;
                chosen[SIDE_B] = trace;
            }
        }
    }
}

static bool choose_one(const diff_side *file, wanted wish, const trajectory **chosen,
                       failure *why) {
    *chosen = &nobody;
    if (wish.session != 0 && busiest(file, (wanted){.session = wish.session}) == NULL) {
        return fail(why, "%s has no session %u", file->path, (unsigned)wish.session);
    }
    const trajectory *found = busiest(file, wish);
    if (found == NULL && file->is_trace && file->trajectory_count == 1) {
        found = file->trajectories[0]; /* an engine has ids of its own, or none */
    }
    if (found == NULL && wish.object != 0 && file->path != NULL) {
        return fail(why, "%s has no movement of 0x%08X", file->path, (unsigned)wish.object);
    }
    *chosen = found != NULL ? found : &nobody;
    return true;
}

bool choose_trajectories(const diff_side sides[SIDE_COUNT], const choice_wishes *given,
                         const trajectory *chosen[SIDE_COUNT], failure *why) {
    choice_wishes by_login = *given;
    const choice_wishes *wishes = &by_login;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        by_login.sessions[i] = side_login_of(&sides[i], given->sessions[i]);
        if (!choose_one(&sides[i], (wanted){wishes->sessions[i], wishes->object, false}, &chosen[i],
                        why)) {
            return false;
        }
    }
    if (wishes->object != 0 || sides[SIDE_A].path == NULL) {
        return true;
    }
    if (sides[SIDE_B].is_trace && !chosen[SIDE_B]->has_keys) {
        choose_by_place(sides, wishes, chosen);
    } else if (!sides[SIDE_B].is_trace && chosen[SIDE_B] != &nobody) {
        chosen[SIDE_B] = counterpart(&sides[SIDE_B], chosen[SIDE_A], wishes);
    }
    return true;
}
