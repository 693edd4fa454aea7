#include "proxy/analysis/compare/judges/explanation.h"

static const char *const SLOT_NAMES[SLOT_COUNT] = {
    [SLOT_SIDESTEP] = "sidestep", [SLOT_FORWARD] = "forward", [SLOT_TURN] = "turn"};

static void begin(finding *out, finding_kind kind, const evidence *found) {
    finding_start(out, kind, found->excuse ? FINDING_NOTE : FINDING_FAULT, found->place);
    finding_add_seconds(out, "since", found->since);
    finding_add_seconds(out, "seconds", found->seconds);
}

static void add_word(finding *out, const char *key, const char *word) {
    field_add_text(&out->tree, key, word);
    finding_cause(out, word);
}

static void end(finding *out, const evidence *found, const char *advice) {
    field_add_integer(&out->tree, "reports", found->count);
    if (found->excuse) {
        text_printf(&out->summary, ", but %s.", found->excuse);
    } else {
        text_printf(&out->summary, ". %s", advice);
    }
}

static void describe_facing(finding *out, const evidence *found) {
    change made = found->made;
    double angle = made.amount;
    begin(out, FINDING_FACING, found);
    const char *advice = "The quaternion is (cos h/2, 0, 0, -sin h/2) for a heading h clockwise "
                         "from north, and a body that is not turned runs along +y.";
    if (made.kind == CHANGE_MIRROR) {
        add_word(out, "change", "mirrored");
        text_add(&out->summary, "The body moves and turns as if its heading were mirrored east for "
                                "west, so the quaternion's z has the wrong sign");
    } else if (made.kind == CHANGE_MIRROR_ABOUT) {
        add_word(out, "change", "mirrored");
        text_printf(&out->summary,
                    "The body moves as if it faced %.0f degrees less the heading that it reports, "
                    "as when two axes are swapped",
                    angle);
    } else if (made.kind == CHANGE_TURNED) {
        add_word(out, "change", "turned");
        text_printf(
            &out->summary,
            "The body moves as if it faced %.0f degrees to the %s of the heading that it reports",
            fabs(angle), angle < 0.0 ? "left" : "right");
    } else if (made.kind == CHANGE_STRAY) {
        add_word(out, "change", "stray");
        text_add(&out->summary, "The body moves as far as its keys say, but by a changing angle "
                                "from the heading that it reports");
    } else {
        add_word(out, "change", "frozen");
        text_add(&out->summary, "The reported heading does not change while a turn key is held");
        advice = "Send the body's present rotation in every report.";
    }
    finding_add_degrees(out, "angle", change_slot(made.kind) == SLOT_TURN ? 0.0 : angle);
    end(out, found, advice);
}

static void describe_sidestep(finding *out, const evidence *found) {
    const char *side = found->made.amount > 0.0F ? "right" : "left";
    begin(out, FINDING_UNDECLARED_SIDESTEP, found);
    field_add_text(&out->tree, "side", side);
    finding_add_metres(out, "sideways", found->aside);
    finding_add_metres(out, "sideways_speed", found->aside / found->seconds);
    finding_add_metres(out, "commanded", found->commanded);
    finding_add_metres(out, "advanced", found->progress.y);
    text_printf(&out->summary,
                "The body moved %.2f m sideways in %.1f s, lately to its %s, with no sidestep on "
                "the wire, and kept "
                "speed that a wall would have cost it",
                (double)found->aside, (double)found->seconds, side);
    end(out, found,
        "Send sidestep_command in MoveToState whenever a sidestep key is down, alongside "
        "forward_command.");
}

static void describe_key(finding *out, const evidence *found) {
    bool is_press = found->made.kind == CHANGE_PRESS;
    begin(out, FINDING_UNSENT_KEY, found);
    field_add_text(&out->tree, "slot", SLOT_NAMES[is_press ? SLOT_FORWARD : SLOT_TURN]);
    add_word(out, "key", is_press ? "press" : "release");
    if (is_press) {
        text_printf(&out->summary,
                    "The body moved %.2f m %s in %.1f s with no forward command on the wire",
                    (double)found->aside, found->made.amount > 0.0F ? "ahead" : "backwards",
                    (double)found->seconds);
    } else {
        text_add(&out->summary,
                 "The body stopped turning while the wire still had its turn key down");
    }
    end(out, found,
        "Send a MoveToState whenever a key goes down or comes up: others see the body do what the "
        "last one said.");
}

static void describe_pace(finding *out, const evidence *found) {
    route_slot slot = found->slot;
    double ratio = found->made.amount, pace = found->pace;
    begin(out, FINDING_SPEED_MISMATCH, found);
    add_word(out, "slot", SLOT_NAMES[slot]);
    finding_add_ratio(out, "ratio", ratio);
    finding_add_ratio(out, "commanded_speed", pace);
    finding_add_ratio(out, "reported_speed", pace * ratio);
    text_printf(
        &out->summary,
        "The %s slot moved at %.2f times its commanded speed over %d reports (%.2f %s for %.2f)",
        SLOT_NAMES[slot], ratio, found->count, pace * ratio,
        slot == SLOT_TURN ? "degrees a second" : "m/s", pace);
    const char *advice = "Check the run rate that the client uses against the server's, and the "
                         "distance that its animation covers in a second.";
    if (ratio < 0.0) {
        advice =
            "It goes the wrong way: check which command the key sends, and the sign of its speed.";
    } else if (slot == SLOT_TURN) {
        advice = "Retail turns at 1.5 rad/s, times 1.5 while Run is held.";
    } else if (found->made.kind == CHANGE_BOTH_PACES && ratio < 1.0) {
        advice = "Check the run rate, and that a sidestep is added to the forward speed with no "
                 "cap on their sum.";
    }
    end(out, found, advice);
}

void explanation_describe(finding *out, const evidence *found) {
    change made = found->made;

    if (made.kind == CHANGE_SIDESTEP) {
        describe_sidestep(out, found);
    } else if (made.kind == CHANGE_PRESS || made.kind == CHANGE_RELEASE_TURN) {
        describe_key(out, found);
    } else if (change_is_of_heading(made)) {
        describe_facing(out, found);
    } else {
        describe_pace(out, found);
    }
}

/* Gives the leg's figures, and starts a sentence with them. */
static void begin_unexplained(finding *out, const leg *worst, int count) {
    leg_point due = leg_walk(worst, (change){0}, worst->seconds);
    vec3 offset = vec3_sub(worst->moved, due.travel);
    double degrees = leg_turn_error(worst, &due);
    finding_start(out, FINDING_UNEXPLAINED, FINDING_FAULT, worst->from);
    finding_add_seconds(out, "since", worst->start);
    finding_add_seconds(out, "seconds", worst->seconds);
    finding_add_metres(out, "distance", vec3_length(offset));
    finding_add_vector(out, "offset", offset);
    finding_add_degrees(out, "heading_error", degrees);
    field_add_integer(&out->tree, "reports", count);
    text_printf(&out->summary,
                "In %.1f s the body ended %.2f m and %.0f degrees from where its keys lead",
                (double)worst->seconds, (double)vec3_length(offset), fabs(degrees));
}

void explanation_describe_gap(finding *out, const leg *worst, int count) {
    begin_unexplained(out, worst, count);
    text_add(&out->summary, ". No wall, slope or delay could do that, and no single change to the "
                            "keys or the heading explains it. Look for a position that is stale, "
                            "in other units or axes, or set with no word from the server.");
}

void explanation_describe_stalls(finding *out, const leg *latest, int count) {
    begin_unexplained(out, latest, count);
    text_printf(&out->summary,
                ", and in %d reports it has not stirred, whichever way it was sent. No walls stand "
                "all around a body. Check that each report has its present position, and that it "
                "does not collide with itself.",
                count);
}
