#include "proxy/run/sim/sim_setup.h"

#include <stdlib.h>

#include "physics/motion/rates.h"
#include "proxy/game/script/player.h"
#include "proxy/support/base/number.h"

enum { PLAYER_SKILL = 200, COMPANION_SKILL = 110 };

/* CELL, X, Y, Z and HEADING. */
enum { START_LEAST_PARTS = 3, START_MOST_PARTS = 5 };

static bool read_start(script *source, const char *given, failure *why) {
    double parts[START_MOST_PARTS] = {0};
    size_t count = 0;
    const char *rest = given;
    for (; count < START_MOST_PARTS && *rest != '\0'; count++) {
        size_t length = strcspn(rest, ", ");
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)length, rest);
        if (length >= sizeof word || !number_parse(word, &parts[count])) {
            break;
        }
        rest += length + strspn(rest + length, ", ");
    }
    if (*rest != '\0' || count < START_LEAST_PARTS || parts[0] < 0 || parts[0] > UINT32_MAX) {
        return fail(why, "--start takes CELL,X,Y[,Z[,HEADING]], such as 0xA9B40019,84,7.1");
    }
    script_pose pose = {
        (cell_id)parts[0], parts[1],
        parts[2],          parts[3],
        parts[4],          count > START_LEAST_PARTS ? SCRIPT_NEAR_GROUND : SCRIPT_FIND_GROUND};
    return script_set_start(source, pose, why) || fail(why, "--start: %s", why->text);
}

/* A scenario is played by the character of an empty script with middling skills. */
static bool read_source(script *source, const sim_setup_request *request, failure *why) {
    if (request->script_path == NULL) {
        *source = script_empty();
        source->run_skill = source->jump_skill = PLAYER_SKILL;
    } else if (!script_load(source, request->script_path, why)) {
        return false;
    }
    script_voice_doubts(source);
    return request->start == NULL || read_start(source, request->start, why);
}

static planted_fault fault_named(const char *name, double from) {
    for (finding_kind kind = 0; name != NULL && kind < FINDING_KIND_COUNT; kind++) {
        if (strcmp(name, finding_kind_name(kind)) == 0) {
            return (planted_fault){true, kind, from};
        }
    }
    return (planted_fault){0};
}

/* `placed` is the script's body, standing at its start. */
static void give_roles(sim_setup *self, const sim_setup_request *request, const script *source,
                       const body *placed) {
    const scenario_plan *plan = &self->scripted;
    if (request->script_path != NULL) {
        self->scripted = scenario_plan_of_script(source);
    } else {
        plan = scenario_plan_named(request->scenario != NULL ? request->scenario : "tour");
    }
    double duration = request->duration > 0 ? request->duration : plan->duration;
    actor_role player = {
        .def = placed->def,
        .world = self->game.world,
        .jump_skill = source->jump_skill,
        .burden = source->burden,
        .plan = plan,
        .seed = request->seed,
        .fault = fault_named(request->fault, duration * plan->fault_from),
    };
    actor_role companion = {
        .def = placed->def,
        .world = self->game.world,
        .jump_skill = COMPANION_SKILL,
        .plan = scenario_plan_of_companion(),
    };
    companion.def.run_rate = rates_run(COMPANION_SKILL, 0.0F);

    self->client = (sim_client_settings){.account = SIM_CREDENTIAL,
                                         .password = SIM_CREDENTIAL,
                                         .role = player,
                                         .duration = duration};
    self->server = (sim_server_settings){
        .game = {placed->place, source->model, placed->def.run_rate, companion, player.fault},
        .seed = request->seed,
    };
}

static bool set_stage(sim_setup *self, const sim_setup_request *request, const script *source,
                      failure *why) {
    body_def def;
    script_player rehearsal;
    if (!script_world_open(&self->game, request->dat_folder, why) ||
        !script_world_describe_body(&self->game, source->model, &def, why) ||
        !script_player_start(&rehearsal, source, def,
                             (body_surroundings){.world = self->game.world}, why)) {
        return false;
    }
    give_roles(self, request, source, &rehearsal.body);
    self->layouts = catalogue_create();
    return self->layouts != NULL || fail(why, "out of memory");
}

bool sim_setup_open(sim_setup *self, const sim_setup_request *request, failure *why) {
    *self = (sim_setup){0};
    script source = {0};
    bool is_open = read_source(&source, request, why) && set_stage(self, request, &source, why);
    script_free(&source);
    if (!is_open) {
        sim_setup_close(self);
    }
    return is_open;
}

void sim_setup_close(sim_setup *self) {
    free((void *)self->scripted.cues);
    if (self->layouts != NULL) {
        catalogue_destroy(self->layouts);
    }
    script_world_close(&self->game);
    *self = (sim_setup){0};
}
