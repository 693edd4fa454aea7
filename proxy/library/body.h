/* What a body holds, for the files that move it, sweep it and report it. */
#pragma once

#include "proxy/game/retail/retail.h"
#include "proxy/library/world.h"

struct acscope_body {
    acscope_world *world; /* NULL on level ground */
    body_surroundings around;
    body body;
    vec3 overall_velocity;
    double seconds; /* of all its steps */
    bool is_charging;
    double charging_since;

    retail_client client;
    bool has_report; /* the last input or step made the retail client send `report` */
    client_report report;

    acscope_touch *touched; /* by the last sweep */
    size_t touched_count, touched_capacity;
};

static inline acscope_vector library_vector(vec3 value) {
    return (acscope_vector){value.x, value.y, value.z};
}

static inline acscope_pose library_pose(position place, bool on_ground) {
    vec3 origin = place.frame.origin;
    float heading = position_heading(place);
    return (acscope_pose){place.cell, origin.x, origin.y, origin.z, heading, on_ground};
}
