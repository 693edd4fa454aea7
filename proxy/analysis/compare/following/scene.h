/* The objects that one session has been told of, as far as movement cares: what kind of body each
 * is, and where. With game data it also keeps them in the world, so that they collide. */
#pragma once

#include "physics/body/kinds.h"
#include "proxy/analysis/compare/link/link_noise.h"
#include "proxy/analysis/compare/results/line_writer.h"
#include "proxy/analysis/compare/results/sweep_trace.h"
#include "proxy/game/gamedata/gamedata.h"
#include "proxy/game/wire/reading.h"

/* The game data as one thread uses it. Sessions share it. */
typedef struct scene_data {
    gamedata *files; /* NULL for none, and then so are the next two */
    world_cache *cache;
    body_kinds *bodies;
    sweep_switches switches;
    sweep_trace *trace; /* or NULL */
    id_map complaints;  /* the records that an error line has named */
} scene_data;

/* Beyond this many, the quarter that were heard of longest ago are forgotten. */
enum { SCENE_MOST_OBJECTS = 8192 };

typedef struct scene_object {
    uint32_t id;
    double heard;        /* `t` */
    body_model model;    /* zeros until a CreateObject */
    double hidden_until; /* `t` to which it was in portal space; INFINITY while it is */
    uint32_t traits;     /* WORLD_TRAIT_ bits */
    bool is_described;
    bool is_unsure; /* it moves by itself, or its shape could not be read */
    position place; /* CELL_NONE while it is nowhere */
} scene_object;

typedef struct scene {
    scene_data *data;
    line_writer *out;
    world_map *world; /* NULL without game data */
    id_map objects;
    link_noise link;
    double worst_noise;      /* seconds, as the verdict last gave it */
    double unreliable_until; /* `t`; some of what the server said lately was lost or late */
    bool is_complete;        /* the player was seen to enter the world, so no object was missed */
} scene;

void scene_init(scene *self, scene_data *data, line_writer *out);
void scene_free(scene *self);

/* Forgets every object, for a player who enters the world. */
void scene_restart(scene *self);

/* Some of the server's datagrams were lost or overtaken. */
void scene_lose_packets(scene *self);

/* NULL if it is not known. Valid until the scene next changes. */
const scene_object *scene_find(const scene *self, uint32_t id);

/* Takes a CreateObject or an UpdateObject. */
void scene_create(scene *self, const wire_message *created);

/* CELL_NONE takes the object out of the world: it was picked up or wielded. */
void scene_move(scene *self, uint32_t id, position place);
void scene_set_state(scene *self, uint32_t id, uint32_t state);
void scene_remove(scene *self, uint32_t id);

/* Whether the object has been in portal space, where keys do nothing, at any time since `since`. */
bool scene_is_hidden(const scene *self, uint32_t id, double since);

/* Whether an object other than `except`, whose place or shape is unsure, is near enough to the
 * straight way from `from` to `to` to have been in it. */
bool scene_is_crowded(const scene *self, uint32_t except, position from, position to);

/* What the body of an object is like: by the game data if there is any, and else a human. False
 * when that is a guess, for a body which may be nothing like it. */
bool scene_describe_body(scene *self, uint32_t id, body_def *def);

/* The world, with the switches and the trace that the user asked for. */
body_surroundings scene_surroundings(const scene *self);

/* Writes an error line, once, if the game data lacks that cell or has proved to be damaged. */
void scene_check_data(scene *self, cell_id cell);
