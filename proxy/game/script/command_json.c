#include "proxy/game/script/command_json.h"

#include "proxy/support/base/json.h"

void json_command(text *out, const char *key, motion_command command) {
    static const struct {
        motion_command command;
        const char *name;
    } names[] = {
        {MOTION_NON_COMBAT, "NonCombat"},       {MOTION_READY, "Ready"},
        {MOTION_WALK_FORWARD, "WalkForward"},   {MOTION_WALK_BACKWARDS, "WalkBackwards"},
        {MOTION_RUN_FORWARD, "RunForward"},     {MOTION_SIDESTEP_RIGHT, "SideStepRight"},
        {MOTION_SIDESTEP_LEFT, "SideStepLeft"}, {MOTION_TURN_RIGHT, "TurnRight"},
        {MOTION_TURN_LEFT, "TurnLeft"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (names[i].command == command) {
            json_string(out, key, names[i].name);
            return;
        }
    }
    json_id(out, key, command);
}
