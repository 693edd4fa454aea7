/* Inside physics/dat: the readers of each layout. A record's reader starts after its id, and fills
 * the zeroed struct of its kind. */
#pragma once

#include "physics/dat/reader.h"

void dat_read_region(dat_reader *reader, void *record);
void dat_read_scene(dat_reader *reader, void *record);
void dat_read_landblock(dat_reader *reader, void *record);
void dat_read_landblock_info(dat_reader *reader, void *record);
void dat_read_indoor_cell(dat_reader *reader, void *record);
void dat_read_environment(dat_reader *reader, void *record);
void dat_read_setup(dat_reader *reader, void *record);
void dat_read_gfx_object(dat_reader *reader, void *record);
void dat_read_motion_table(dat_reader *reader, void *record);
void dat_read_animation(dat_reader *reader, void *record);

/* Skips the side effects that end a frame of an animation or a setup's placement. */
void dat_skip_hooks(dat_reader *reader);

/* A file does not say which sort a tree is: its place in the record does. */
typedef enum dat_tree { DAT_TREE_PHYSICS, DAT_TREE_BOUNDARY, DAT_TREE_DRAWING } dat_tree;

/* Reads a tree. A physics tree's leaves point into `mesh`. A drawing tree is not kept. */
const dat_bsp_node *dat_read_tree(dat_reader *reader, dat_tree tree, const dat_mesh *mesh);

/* By id, for qsort and bsearch. */
int dat_polygon_compare(const void *a, const void *b);
