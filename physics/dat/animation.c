/* An animation: flags, part count, frame count, [a root step for each frame], and then for each
 * frame the pose of every part and a list of hooks. A hook: type, direction, payload, padding. */
#include "physics/dat/layouts.h"

enum {
    HAS_ROOT_FRAMES = 0x1,
    HOOK_HEAD_BYTES = 2 * DAT_WORD,
    HOOK_REPLACE_PART = 5,
    /* A gfx id has 16 bits of its own, so the first half of its long form holds only the mark. */
    LONG_GFX_ID = 0x8000,
};

/* ACE and Dereth agree on these sizes. DatReaderWriter gives type 26 no payload. */
static const uint8_t hook_payload_bytes[] = {
    [0] = 0,   /* nothing */
    [1] = 4,   /* sound */
    [2] = 4,   /* sound from a table */
    [3] = 28,  /* attack cone */
    [4] = 0,   /* animation done */
    [5] = 1,   /* replace a part: its index; a gfx id of two or four bytes follows */
    [6] = 4,   /* ethereal */
    [7] = 16,  /* a part's translucency */
    [8] = 12,  /* luminosity */
    [9] = 16,  /* a part's luminosity */
    [10] = 12, /* diffusion */
    [11] = 16, /* a part's diffusion */
    [12] = 8,  /* scale */
    [13] = 40, /* create particles */
    [14] = 4,  /* destroy particles */
    [15] = 4,  /* stop particles */
    [16] = 4,  /* do not draw */
    [17] = 0,  /* default script */
    [18] = 4,  /* a part's default script */
    [19] = 8,  /* call a script */
    [20] = 12, /* translucency */
    [21] = 16, /* sound, with chance, priority and volume */
    [22] = 12, /* set omega */
    [23] = 8,  /* texture velocity */
    [24] = 12, /* a part's texture velocity */
    [25] = 4,  /* lights */
    [26] = 40, /* create blocking particles */
};

void dat_skip_hooks(dat_reader *reader) {
    const uint32_t count = dat_read_count(reader, HOOK_HEAD_BYTES);
    for (uint32_t i = 0; i < count && dat_reading(reader); i++) {
        const uint32_t type = dat_read_u32(reader);
        if (type >= sizeof hook_payload_bytes) {
            dat_reject(reader, "a hook is of an unknown type");
            return;
        }
        dat_skip(reader, 1, DAT_WORD + (size_t)hook_payload_bytes[type]);
        if (type == HOOK_REPLACE_PART && dat_read_u16(reader) == LONG_GFX_ID) {
            dat_skip(reader, 1, sizeof(uint16_t));
        }
        dat_align(reader);
    }
}

void dat_read_animation(dat_reader *reader, void *record) {
    dat_animation *animation = record;
    const uint32_t flags = dat_read_u32(reader);
    animation->part_count = dat_read_u32(reader);
    animation->frame_count = dat_read_count(reader, DAT_WORD);
    if ((flags & HAS_ROOT_FRAMES) != 0) {
        animation->root_frames = dat_read_frames(reader, animation->frame_count);
    }
    const uint64_t pose_count = (uint64_t)animation->frame_count * animation->part_count;
    frame *poses = dat_new(reader, dat_fit(reader, pose_count, DAT_FRAME_BYTES), sizeof *poses);
    animation->part_frames = poses;
    for (uint32_t i = 0; i < animation->frame_count && dat_reading(reader); i++) {
        for (uint32_t part = 0; part < animation->part_count; part++) {
            *poses++ = dat_read_frame(reader);
        }
        dat_skip_hooks(reader);
    }
}
