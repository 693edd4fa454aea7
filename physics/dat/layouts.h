/* Inside physics/dat: the readers of each layout. A record's reader starts after its id, and fills
 * the zeroed struct of its kind. */
#pragma once

#include "physics/dat/reader.h"

void dat_read_region(struct dat_reader *reader, void *record);
void dat_read_scene(struct dat_reader *reader, void *record);
void dat_read_landblock(struct dat_reader *reader, void *record);
void dat_read_landblock_info(struct dat_reader *reader, void *record);
void dat_read_indoor_cell(struct dat_reader *reader, void *record);
void dat_read_environment(struct dat_reader *reader, void *record);
void dat_read_setup(struct dat_reader *reader, void *record);
void dat_read_gfx_object(struct dat_reader *reader, void *record);
void dat_read_motion_table(struct dat_reader *reader, void *record);
void dat_read_animation(struct dat_reader *reader, void *record);

/* Skips the side effects that end a frame of an animation or a setup's placement. */
void dat_skip_hooks(struct dat_reader *reader);

/* A file does not say which sort a tree is: its place in the record does. */
enum dat_tree { DAT_TREE_PHYSICS, DAT_TREE_BOUNDARY, DAT_TREE_DRAWING };

/* Reads a tree. A physics tree's leaves point into `mesh`. A drawing tree is not kept. */
const struct dat_bsp_node *dat_read_tree(struct dat_reader *reader, enum dat_tree tree,
                                         const struct dat_mesh *mesh);
