/* Plays every trajectory of ACE's from its inputs alone, and prints how close we stay. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "proxy/game/gamedata/gamedata.h"
#include "proxy/game/script/player.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/number.h"
#include "proxy/support/os/file.h"
#include "tests/support/shared.h"

#define FOLDER "oracle/physics/trajectories"

/* Metres, at every tick: the figures that the README and docs/collision.md give. */
#define SHORT_RUN_TOLERANCE 0.0001F
#define LONG_RUN_TOLERANCE 0.0002F

/* A scenario in which we follow the retail client, and not ACE. Before `tick` it must still match.
 */
typedef struct departure {
    const char *scenario;
    uint32_t tick;
    const char *reason;
} departure;

#define LEDGE "retail slides along a ledge at every step; ACE loses every other slide"
#define FALL_LINE "ACE freezes after landing exactly up the fall line; a hair off it, it goes on"

static const departure DEPARTURES[] = {
    {"flat_arc_clock_4hz", 1, "retail cuts a long wait into steps of 0.2 s; ACE, of 0.1 s"},
    {"ledge_3m_oblique", 23, LEDGE},
    {"slopejump_slope30_running_h180", 23, FALL_LINE},
    {"steep_from_top_oblique", 30, LEDGE},
    {"steep_jump_onto", 53, FALL_LINE},
    {"steep_oblique", 31, "retail slides along the foot of a steep slope; ACE stops dead"},
};

typedef struct score {
    float tolerance;
    uint32_t ticks;
    float worst;         /* metres */
    uint32_t first_miss; /* the first tick out of tolerance; 0 for none */
    bool same_cell;      /* at the end */
    bool same_ground;
} score;

static gamedata *files;
static world_cache *cache;
static world_map *world;
static body_kinds *library;

static void open_game(void) {
    failure why;
    files = gamedata_open(shared_path("oracle/dat"), &why);
    cr_assert(files, "%s", why.text);
    cache = gamedata_new_cache(files, &why);
    cr_assert(cache, "%s", why.text);
    world = world_create(cache);
    library = body_kinds_create(gamedata_files(files));
}

static void close_game(void) {
    body_kinds_destroy(library);
    world_destroy(world);
    world_cache_destroy(cache);
    gamedata_close(files);
}

static double number_in(const cJSON *line, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(line, key));
}

static position pose_in(const cJSON *line) {
    const char *cell = cJSON_GetStringValue(cJSON_GetObjectItem(line, "cell"));
    vec3 origin = {(float)number_in(line, "x"), (float)number_in(line, "y"),
                   (float)number_in(line, "z")};
    return position_make((cell_id)strtoul(cell, NULL, 16), origin, 0.0F);
}

static bool is_long_run(const char *scenario) {
    return strncmp(scenario, "long_", strlen("long_")) == 0;
}

static void judge_tick(score *mark, const script_player *player, const cJSON *line) {
    position expected = pose_in(line);
    float error = vec3_length(position_offset(expected, player->body.place));
    if (!(error <= mark->tolerance) && mark->first_miss == 0) {
        mark->first_miss = player->tick;
    }
    mark->ticks++;
    mark->worst = fmaxf(mark->worst, error);
    mark->same_cell = player->body.place.cell == expected.cell;
    mark->same_ground = body_is_on_ground(&player->body) == (number_in(line, "ground") == 1);
}

static score play(const char *scenario, body_rules rules) {
    char name[256];
    snprintf(name, sizeof name, FOLDER "/%s.jsonl", scenario);
    failure why;
    script inputs;
    cr_assert(script_load(&inputs, shared_path(name), &why), "%s", why.text);
    body_def def = body_human_def();
    def.rules = rules;
    dat_error error;
    cr_assert(body_kinds_describe(library, inputs.model, &def, &error));
    script_player player;
    cr_assert(script_player_start(&player, &inputs, def, (body_surroundings){.world = world}, &why),
              "%s: %s", scenario, why.text);

    cJSON *lines = shared_read_lines(name);
    score mark = {.tolerance = is_long_run(scenario) ? LONG_RUN_TOLERANCE : SHORT_RUN_TOLERANCE};
    const cJSON *line = NULL;
    cJSON_ArrayForEach (line, lines) {
        if (cJSON_HasObjectItem(line, "cell")) {
            while (player.tick < number_in(line, "k") && script_player_step(&player)) {
            }
            judge_tick(&mark, &player, line);
        }
    }
    cr_assert_eq(mark.ticks, inputs.ticks, "%s", scenario);
    cJSON_Delete(lines);
    script_free(&inputs);
    return mark;
}

static bool matches(const score *mark) {
    return mark->first_miss == 0 && mark->same_cell && mark->same_ground;
}

static const departure *departure_of(const char *scenario) {
    for (size_t i = 0; i < COUNT_OF(DEPARTURES); i++) {
        if (strcmp(DEPARTURES[i].scenario, scenario) == 0) {
            return &DEPARTURES[i];
        }
    }
    return NULL;
}

static void add_heading(text *table, const char *title) {
    text_printf(table, "\n%s\n%-40s %5s %9s %9s  %-5s %-6s\n", title, "scenario", "ticks",
                "worst mm", "limit mm", "cell", "ground");
}

static void add_row(text *table, const char *scenario, const score *mark, const char *reason) {
    text_printf(table, "%-40s %5u %9.2f %9.1f  %-5s %-6s ", scenario, (unsigned)mark->ticks,
                mark->worst * 1000, mark->tolerance * 1000, mark->same_cell ? "same" : "other",
                mark->same_ground ? "same" : "other");
    if (matches(mark)) {
        text_add(table, "ok\n");
    } else {
        text_printf(table, "parts at tick %u: %s\n", (unsigned)mark->first_miss,
                    reason != NULL ? reason : "UNEXPLAINED");
    }
}

/* A listed departure must happen, and just where it is said to. */
static bool check(text *table, const char *scenario, body_rules rules) {
    score mark = play(scenario, rules);
    const departure *listed = departure_of(scenario);
    add_row(table, scenario, &mark, listed != NULL ? listed->reason : NULL);
    if (listed != NULL) {
        cr_expect_eq(mark.first_miss, listed->tick, "%s parts at tick %u", scenario,
                     (unsigned)mark.first_miss);
    } else {
        cr_expect(matches(&mark), "%s parts at tick %u", scenario, (unsigned)mark.first_miss);
    }
    return matches(&mark);
}

static void check_folder(bool long_runs, body_rules rules, const char *title) {
    open_game();
    os_listing folder;
    cr_assert(os_folder_list(shared_path(FOLDER), &folder));
    text table = {0};
    add_heading(&table, title);
    unsigned played = 0;
    unsigned matched = 0;
    for (size_t i = 0; i < folder.count; i++) {
        char scenario[128];
        snprintf(scenario, sizeof scenario, "%.*s", (int)strcspn(folder.names[i], "."),
                 folder.names[i]);
        if (is_long_run(scenario) == long_runs) {
            played++;
            matched += check(&table, scenario, rules);
        }
    }
    text_printf(&table, "%u of %u match ACE.\n", matched, played);
    fputs(text_string(&table), stdout);
    fflush(stdout);
    cr_expect_gt(played, 0);
    cr_expect_leq(played - matched, COUNT_OF(DEPARTURES));
    text_free(&table);
    os_listing_free(&folder);
    close_game();
}

Test(trajectories, short_runs_match_ace_except_where_retail_differs) {
    check_folder(false, BODY_RULES_RETAIL, "Short trajectories against ACE");
}

Test(trajectories, long_runs_match_ace_except_where_retail_differs) {
    check_folder(true, BODY_RULES_ACE, "Long trajectories against ACE, with keys applied its way");
}
