#include "physics/gait/dat_table.h"

#include <stdlib.h>

#include "physics/dat/records.h"
#include "physics/math/trig.h"

/* One entry of the motion table, with its animations read. */
typedef struct resolved {
    struct resolved *next;
    const dat_motion *origin;
    gait_motion motion;
    gait_clip clips[];
} resolved;

/* Looking an entry up fills this in, so it is kept apart from the table, which is const. */
typedef struct store {
    resolved *entries;
    dat_error damage;
} store;

struct gait_dat {
    gait_table table;
    const dat_files *files;
    dat_motion_table *record;
    store *store;
};

static void note_damage(const gait_dat *source, const dat_error *error) {
    if (source->store->damage.fault == DAT_FAULT_NONE) {
        source->store->damage = *error;
    }
}

static void note_no_memory(const gait_dat *source) {
    dat_error error;
    dat_fail(&error, DAT_FAULT_MEMORY, DAT_FILE_PORTAL, source->record->record.id, "out of memory");
    note_damage(source, &error);
}

/* Bodies stand upright, so only the part of a root frame's rotation that is about z is kept. */
static float turn_of(quaternion rotation) {
    float sign = rotation.w < 0.0F ? -1.0F : 1.0F;
    return (float)(2.0 * trig_atan2(rotation.z * sign, rotation.w * sign));
}

static bool any_moves(const frame *roots, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!vec3_is_zero(roots[i].origin) || roots[i].rotation.z != 0.0F) {
            return true;
        }
    }
    return false;
}

/* The offsets and the turns share one allocation, which `offsets` points to. */
static bool copy_roots(gait_clip *clip, const frame *roots) {
    vec3 *offsets = calloc(clip->frame_count, sizeof(vec3) + sizeof(float));
    if (offsets == NULL) {
        return false;
    }
    float *turns = (float *)(offsets + clip->frame_count);
    for (uint32_t i = 0; i < clip->frame_count; i++) {
        offsets[i] = roots[i].origin;
        turns[i] = turn_of(roots[i].rotation);
    }
    clip->offsets = offsets;
    clip->turns = turns;
    return true;
}

static uint32_t frame_within(int32_t frame_number, uint32_t last) {
    return frame_number < 0 || (uint32_t)frame_number > last ? last : (uint32_t)frame_number;
}

static bool cut_clip(const gait_dat *source, const dat_clip *stretch,
                     const dat_animation *animation, gait_clip *clip) {
    if (animation->frame_count == 0) {
        return false;
    }
    uint32_t last = animation->frame_count - 1;
    uint32_t low = stretch->low_frame < 0 ? 0 : frame_within(stretch->low_frame, last);
    uint32_t high = frame_within(stretch->high_frame, last);
    *clip = (gait_clip){.frame_rate = stretch->frame_rate,
                        .frame_count = high > low ? high - low + 1 : 1};
    const frame *roots = animation->root_frames;
    if (roots != NULL && any_moves(roots + low, clip->frame_count) &&
        !copy_roots(clip, roots + low)) {
        note_no_memory(source);
        return false;
    }
    return true;
}

static bool read_clip(const gait_dat *source, const dat_clip *stretch, gait_clip *clip) {
    dat_error error;
    dat_animation *animation =
        dat_load(source->files, DAT_KIND_ANIMATION, stretch->animation, &error);
    if (animation == NULL) {
        note_damage(source, &error);
        return false;
    }
    bool is_read = cut_clip(source, stretch, animation, clip);
    dat_free(animation);
    return is_read;
}

static const gait_motion *resolve(const gait_dat *source, const dat_motion *origin) {
    for (const resolved *known = source->store->entries; known != NULL; known = known->next) {
        if (known->origin == origin) {
            return &known->motion;
        }
    }
    resolved *entry = calloc(1, sizeof *entry + origin->clip_count * sizeof(gait_clip));
    if (entry == NULL) {
        note_no_memory(source);
        return NULL;
    }
    entry->next = source->store->entries;
    source->store->entries = entry;
    entry->origin = origin;
    entry->motion = (gait_motion){
        .clips = entry->clips,
        .velocity = origin->velocity,
        .omega = origin->omega.z,
        .bars_modifiers = (origin->traits & DAT_MOTION_CLEARS_MODIFIERS) != 0,
        .starts_from_rest = (origin->traits & DAT_MOTION_ONLY_FROM_DEFAULT) != 0,
    };
    for (uint32_t i = 0; i < origin->clip_count; i++) {
        if (read_clip(source, &origin->clips[i], &entry->clips[entry->motion.clip_count])) {
            entry->motion.clip_count++;
        }
    }
    return &entry->motion;
}

static const dat_motion *find_in_record(const dat_motion_table *record, gait_key key) {
    uint32_t packed = key.style << 16 | (key.command & 0xFFFFFFU);
    if (key.role != GAIT_LINK) {
        return dat_motion_find(key.role == GAIT_CYCLE ? &record->cycles : &record->modifiers,
                               packed);
    }
    for (uint32_t i = 0; i < record->link_list_count; i++) {
        if (record->link_lists[i].key == packed) {
            return dat_motion_find(&record->link_lists[i], key.to);
        }
    }
    return NULL;
}

static const gait_motion *find(const gait_table *table, gait_key key) {
    const gait_dat *source = (const gait_dat *)table;
    const dat_motion *origin = find_in_record(source->record, key);
    return origin != NULL ? resolve(source, origin) : NULL;
}

static motion_command resting_substate(const gait_table *table, motion_command style) {
    const dat_motion_table *record = ((const gait_dat *)table)->record;
    for (uint32_t i = 0; i < record->style_count; i++) {
        if (record->style_defaults[i].style == style) {
            return record->style_defaults[i].command;
        }
    }
    return MOTION_NONE;
}

gait_dat *gait_dat_open(const dat_files *files, uint32_t id, dat_error *error) {
    dat_motion_table *record = dat_load(files, DAT_KIND_MOTION_TABLE, id, error);
    if (record == NULL) {
        return NULL;
    }
    gait_dat *source = malloc(sizeof *source);
    store *empty = calloc(1, sizeof *empty);
    if (source == NULL || empty == NULL) {
        free(source);
        free(empty);
        dat_free(record);
        dat_fail(error, DAT_FAULT_MEMORY, DAT_FILE_PORTAL, id, "out of memory");
        return NULL;
    }
    *source = (gait_dat){{record->default_style, resting_substate, find}, files, record, empty};
    return source;
}

void gait_dat_close(gait_dat *source) {
    if (source == NULL) {
        return;
    }
    while (source->store->entries != NULL) {
        resolved *entry = source->store->entries;
        source->store->entries = entry->next;
        for (uint32_t i = 0; i < entry->motion.clip_count; i++) {
            free((void *)entry->clips[i].offsets);
        }
        free(entry);
    }
    free(source->store);
    dat_free(source->record);
    free(source);
}

const gait_table *gait_dat_table(const gait_dat *source) {
    return &source->table;
}

const dat_error *gait_dat_damage(const gait_dat *source) {
    return source->store->damage.fault != DAT_FAULT_NONE ? &source->store->damage : NULL;
}
