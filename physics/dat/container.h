/* The container that every DAT file uses: chains of fixed-size blocks, under a B-tree of ids.
 *
 * A container only borrows the file's bytes and never changes, so any number of threads may read
 * through one. Nothing in the bytes is trusted. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT
#define DAT_PRINTF __MINGW_PRINTF_FORMAT
#else
#define DAT_PRINTF printf
#endif

/* The values are those of the header's data set field. */
typedef enum dat_file { DAT_FILE_PORTAL = 1, DAT_FILE_CELL = 2 } dat_file;

typedef enum dat_fault {
    DAT_FAULT_NONE,
    DAT_FAULT_MISSING, /* the file is sound and has no such record */
    DAT_FAULT_DAMAGED,
    DAT_FAULT_MEMORY,
} dat_fault;

typedef struct dat_error {
    dat_fault fault;
    dat_file file;
    uint32_t record; /* 0 when the fault is in the file's header or directory */
    char cause[144];
} dat_error;

typedef struct dat_container {
    const uint8_t *bytes;
    size_t size;
    dat_file file;
    uint32_t block_size;
    uint32_t root;
} dat_container;

/* The two files that physics reads. */
typedef struct dat_files {
    dat_container portal;
    dat_container cell;
} dat_files;

typedef struct dat_entry {
    uint32_t id;
    uint32_t offset;
    uint32_t size;
    bool compressed;
} dat_entry;

/* Checks the header and the directory's root. `bytes` must outlive the container. */
bool dat_container_open(dat_container *container, dat_file file, const uint8_t *bytes, size_t size,
                        dat_error *error);

/* Looks an id up. Fails with DAT_FAULT_MISSING, or DAT_FAULT_DAMAGED for a broken directory. */
bool dat_container_find(const dat_container *container, uint32_t id, dat_entry *entry,
                        dat_error *error);

/* Joins a record's blocks into `entry->size` new bytes, which the caller frees. NULL on failure. */
uint8_t *dat_container_read(const dat_container *container, const dat_entry *entry,
                            dat_error *error);

typedef void dat_entry_visitor(void *context, const dat_entry *entry);

/* Visits the entries with ids from `first` to `last`, in order. Stops at a broken directory. */
bool dat_container_each(const dat_container *container, uint32_t first, uint32_t last,
                        dat_entry_visitor *visit, void *context, dat_error *error);

/* Fills `error` with a printf-style cause, and returns false for the caller to pass on. */
__attribute__((format(DAT_PRINTF, 5, 6))) bool dat_fail(dat_error *error, dat_fault fault,
                                                        dat_file file, uint32_t record,
                                                        const char *format, ...);
