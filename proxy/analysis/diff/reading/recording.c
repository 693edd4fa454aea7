/* Turns a recording's events into trajectories. A value that is impossible is left out of a
 * trajectory; in a client's message it still shows when the fields are compared. */
#include "proxy/analysis/diff/reading/side.h"
#include "proxy/game/wire/reading.h"

/* Seconds. ACE sends a blank UpdateMotion and the VectorUpdate of a jump in the same breath. */
#define JUMP_PREAMBLE 0.1

static trajectory_moment moment_of(const event *happened) {
    return (trajectory_moment){(double)happened->t / MICROSECONDS_PER_SECOND, happened->packet};
}

static trajectory_pose pose_of(const event *happened, position place, bool on_ground) {
    return (trajectory_pose){.when = moment_of(happened),
                             .place = place,
                             .footing = on_ground ? FOOTING_GROUND : FOOTING_AIR};
}

static void hear_client(trajectory *client, const event *happened, const wire_message *said) {
    client_report report;
    read_client_report(said, &report, &(failure){0});
    if (report.has_place) {
        trajectory_pose pose = pose_of(happened, report.place, report.on_ground);
        pose.is_report = report.kind == REPORT_POSITION;
        trajectory_add_pose(client, pose);
    }
    if (report.kind != REPORT_POSITION) {
        trajectory_add_action(client,
                              (trajectory_action){.when = moment_of(happened),
                                                  .is_jump = report.kind == REPORT_JUMP,
                                                  .is_charging = report.long_jump,
                                                  .keys = report.keys,
                                                  .state = motion_interpret(&report.keys, 1.0F),
                                                  .has_velocity = report.kind == REPORT_JUMP,
                                                  .velocity = report.velocity,
                                                  .message_offset = client->messages.size,
                                                  .message_size = happened->message->size});
        text_add_bytes(&client->messages, happened->message->bytes, happened->message->size);
    }
}

static void add_observed_jump(trajectory *body, trajectory_moment when, vec3 velocity) {
    const trajectory_action *last = trajectory_action_at(body, when.t);
    if (last != NULL && !last->is_jump && when.t - last->when.t < JUMP_PREAMBLE &&
        !last->is_charging && motion_is_stationary(&last->state) &&
        last->state.turn.command == MOTION_NONE) {
        body->action_count--;
    }
    trajectory_add_action(
        body, (trajectory_action){
                  .when = when, .is_jump = true, .has_velocity = true, .velocity = velocity});
}

/* A motion that the server began itself is no input of the body's client. */
static void hear_server(trajectory *body, const event *happened, const wire_message *said) {
    failure ignored;
    position place;
    vec3 velocity;
    server_motion motion;
    if (said->has_position && read_position(said->position, &place, &ignored)) {
        const bool is_creation =
            said->opcode == WIRE_CREATE_OBJECT || said->opcode == WIRE_UPDATE_OBJECT;
        trajectory_add_pose(body, pose_of(happened, place, said->contact || is_creation));
    } else if (said->opcode == WIRE_VECTOR_UPDATE && read_velocity(said, &velocity, &ignored) &&
               velocity.z > 0.0F) {
        add_observed_jump(body, moment_of(happened), velocity);
    } else if (said->opcode == WIRE_UPDATE_MOTION && read_server_motion(said, &motion, &ignored) &&
               motion.is_autonomous && !motion.is_order) {
        trajectory_add_action(body, (trajectory_action){.when = moment_of(happened),
                                                        .is_charging = motion.long_jump,
                                                        .state = motion_normalize(motion.state)});
    }
}

/* Each session has a client's trajectory, which also says when the session was being recorded. */
static trajectory *client_of(diff_side *into, const event *happened) {
    trajectory *client = side_find_trajectory(into, happened->session, 0);
    client =
        client != NULL ? client : side_trajectory(into, TRAJECTORY_CLIENT, happened->session, 0);
    if (client != NULL) {
        client->ends = moment_of(happened).t;
        client->begins = fmin(client->begins, client->ends);
        const known_object *subject = object_table_find(happened->objects, happened->object);
        client->object = subject != NULL && subject->is_player ? subject->id : client->object;
    }
    return client;
}

static void hear_message(const side_listener *listener, const event *happened) {
    diff_side *into = listener->into;
    trajectory *client = client_of(into, happened);
    wire_message said;
    if (client == NULL || !wire_message_read(happened->message, &said)) {
        return;
    }
    const uint32_t id = said.object_id;
    const bool is_report = said.opcode == WIRE_MOVE_TO_STATE || said.opcode == WIRE_JUMP ||
                           said.opcode == WIRE_AUTONOMOUS_POSITION;
    const bool is_observed = happened->direction == TO_CLIENT && id != 0 && id != client->object &&
                             (is_player_id(id) || id == listener->object);
    trajectory *body =
        is_report || is_observed
            ? side_trajectory(into, TRAJECTORY_OBSERVED, happened->session, is_report ? 0 : id)
            : NULL;
    if (body != NULL) {
        (is_report ? hear_client : hear_server)(body, happened, &said);
    }
}

static void hear_finding(diff_side *into, const event *happened) {
    const trajectory *client = side_find_trajectory(into, happened->session, 0);
    const trajectory *body = client != NULL && client->object == happened->object
                                 ? client
                                 : side_find_trajectory(into, happened->session, happened->object);
    if (body != NULL) {
        side_add_finding(into, body, moment_of(happened), happened->details);
    }
}

void side_hear(void *context, const event *happened) {
    const side_listener *listener = context;
    if (happened->type == EVENT_MESSAGE) {
        hear_message(listener, happened);
    } else if (happened->type == EVENT_FINDING) {
        hear_finding(listener->into, happened);
    }
}
