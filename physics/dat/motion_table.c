/* A motion table: default style, each style's default command, cycles, modifiers, lists of links.
 * A motion: key, clip count, traits, flags, padding, clips, [velocity], [omega]. */
#include "physics/dat/layouts.h"

enum {
    HAS_VELOCITY = 0x1,
    HAS_OMEGA = 0x2,
    PAIR_BYTES = 2 * DAT_WORD, /* a style's default, and the least that a motion or list takes */
    CLIP_BYTES = 4 * DAT_WORD,
};

static void read_motion(dat_reader *reader, dat_motion *motion) {
    motion->key = dat_read_u32(reader);
    motion->clip_count = dat_read_u8(reader);
    motion->traits = dat_read_u8(reader);
    const uint8_t flags = dat_read_u8(reader);
    dat_align(reader);
    dat_clip *clips =
        dat_new(reader, dat_fit(reader, motion->clip_count, CLIP_BYTES), sizeof *clips);
    for (size_t i = 0; i < motion->clip_count && dat_reading(reader); i++) {
        clips[i].animation = dat_read_u32(reader);
        clips[i].low_frame = (int32_t)dat_read_u32(reader);
        clips[i].high_frame = (int32_t)dat_read_u32(reader);
        clips[i].frame_rate = dat_read_float(reader);
    }
    motion->clips = clips;
    motion->velocity = (flags & HAS_VELOCITY) != 0 ? dat_read_vec3(reader) : VEC3_ZERO;
    motion->omega = (flags & HAS_OMEGA) != 0 ? dat_read_vec3(reader) : VEC3_ZERO;
}

static dat_motion_list read_motions(dat_reader *reader, uint32_t key) {
    const uint32_t count = dat_read_count(reader, PAIR_BYTES);
    dat_motion *motions = dat_new(reader, count, sizeof *motions);
    for (uint32_t i = 0; i < count && dat_reading(reader); i++) {
        read_motion(reader, &motions[i]);
    }
    return (dat_motion_list){key, count, motions};
}

void dat_read_motion_table(dat_reader *reader, void *record) {
    dat_motion_table *table = record;
    table->default_style = dat_read_u32(reader);
    table->style_count = dat_read_count(reader, PAIR_BYTES);
    dat_style_default *defaults = dat_new(reader, table->style_count, sizeof *defaults);
    for (uint32_t i = 0; i < table->style_count && dat_reading(reader); i++) {
        defaults[i].style = dat_read_u32(reader);
        defaults[i].command = dat_read_u32(reader);
    }
    table->style_defaults = defaults;
    table->cycles = read_motions(reader, 0);
    table->modifiers = read_motions(reader, 0);

    table->link_list_count = dat_read_count(reader, PAIR_BYTES);
    dat_motion_list *lists = dat_new(reader, table->link_list_count, sizeof *lists);
    for (uint32_t i = 0; i < table->link_list_count && dat_reading(reader); i++) {
        lists[i] = read_motions(reader, dat_read_u32(reader));
    }
    table->link_lists = lists;
}

const dat_motion *dat_motion_find(const dat_motion_list *list, uint32_t key) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->motions[i].key == key) {
            return &list->motions[i];
        }
    }
    return NULL;
}
