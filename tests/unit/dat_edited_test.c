/* DAT files as other tools leave them. */
#include <criterion/criterion.h>

#include "physics/dat/container.h"
#include "protocol/bytes.h"
#include "tests/support/test_dat.h"

enum { RECORDS = 300, FIRST_ID = 0x0A000000, CHILDREN = 62 };

static void count_entry(void *context, const dat_entry *entry) {
    (void)entry;
    ++*(size_t *)context;
}

/* A node's count is in the last word that is read here, and each block starts with a link. */
static void fill_leaves(uint8_t *file, size_t block_size, uint32_t block) {
    uint8_t *words[CHILDREN + 1];
    for (size_t i = 0, at = 4; i <= CHILDREN; i++, at += 4) {
        if (at == block_size) {
            block = load_u32(file + block);
            at = 4;
        }
        words[i] = file + block + at;
    }
    bool is_leaf = load_u32(words[0]) == 0;
    for (size_t i = 0; i < CHILDREN; i++) {
        if (is_leaf) {
            store_u32(words[i], 0xCDCDCDCD);
        } else if (i <= load_u32(words[CHILDREN])) {
            fill_leaves(file, block_size, load_u32(words[i]));
        }
    }
}

Test(dat_edited, unused_children_may_hold_dat_reader_writers_filler) {
    test_dat *dat = test_dat_new();
    for (uint32_t i = 0; i < RECORDS; i++) {
        text_add(test_dat_record(dat, DAT_FILE_PORTAL, FIRST_ID + 2 * i), "data");
    }
    text *file = test_dat_bytes(dat, DAT_FILE_PORTAL);
    dat_container container;
    dat_error error;
    cr_assert(dat_container_open(&container, DAT_FILE_PORTAL, (uint8_t *)file->bytes, file->size,
                                 &error));
    fill_leaves((uint8_t *)file->bytes, container.block_size, container.root);
    size_t count = 0;
    cr_assert(dat_container_each(&container, FIRST_ID, FIRST_ID + 2 * RECORDS, count_entry, &count,
                                 &error),
              "%s", error.cause);
    cr_expect_eq(count, RECORDS);
    dat_entry entry;
    cr_expect(!dat_container_find(&container, FIRST_ID + 1, &entry, &error));
    cr_expect_eq(error.fault, DAT_FAULT_MISSING);
    test_dat_free(dat);
}
