/* The header lies at 0x140:   magic, block size, file size, data set, subset, free list (3), root
 * A block:                    offset of the next block, then payload
 * A directory node:           62 children, count, 61 entries; a leaf's first child is 0, or
 *                             the filler 0xCDCDCDCD in a file that DatReaderWriter has edited
 * An entry:                   flags, id, first block, size, date, iteration */
#include "physics/dat/container.h"

#include "physics/dat/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAGIC = 0x5442,
    HEADER_OFFSET = 0x140,
    HEADER_BYTES = 80,
    OLD_HEADER_OFFSET = 0x12C, /* where files from before Throne of Destiny have theirs */
    LINK_BYTES = 4,
    MIN_BLOCK_BYTES = 64, /* retail's are 256 and 1024 */
    NODE_ENTRIES = 61,
    ENTRY_BYTES = 24,
    NODE_COUNT_OFFSET = 4 * (NODE_ENTRIES + 1),
    NODE_ENTRIES_OFFSET = NODE_COUNT_OFFSET + 4,
    NODE_BYTES = NODE_ENTRIES_OFFSET + NODE_ENTRIES * ENTRY_BYTES,
    MAX_DIRECTORY_DEPTH = 16, /* a million records need 4 levels */
    ENTRY_COMPRESSED = 0x1,
    /* Retail's largest records are textures of a few megabytes. */
    MAX_RECORD_BYTES = 32 << 20,
};

static const uint32_t UNUSED_CHILD = 0xCDCDCDCD;

typedef struct directory_node {
    uint8_t bytes[NODE_BYTES];
    uint32_t count;
} directory_node;

bool dat_fail(dat_error *error, dat_fault fault, dat_file file, uint32_t record, const char *format,
              ...) {
    *error = (dat_error){.fault = fault, .file = file, .record = record};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
    return false;
}

/* Copies a chain's first `size` bytes. `record` is for the error alone. */
static bool read_chain(const dat_container *container, uint32_t offset, uint8_t *out, size_t size,
                       uint32_t record, dat_error *error) {
    const size_t payload = container->block_size - LINK_BYTES;
    for (size_t done = 0; done < size; done += payload) {
        size_t wanted = size - done < payload ? size - done : payload;
        if (offset < HEADER_OFFSET + HEADER_BYTES) {
            return dat_fail(error, DAT_FAULT_DAMAGED, container->file, record,
                            "a chain of blocks ends after %zu of its %zu bytes", done, size);
        }
        if ((uint64_t)offset + LINK_BYTES + wanted > container->size) {
            return dat_fail(error, DAT_FAULT_DAMAGED, container->file, record,
                            "the block at 0x%" PRIX32 " lies past the end of the file", offset);
        }
        memcpy(out + done, container->bytes + offset + LINK_BYTES, wanted);
        offset = dat_u32_at(container->bytes + offset);
    }
    return true;
}

static bool read_node(const dat_container *container, uint32_t offset, int depth,
                      directory_node *node, dat_error *error) {
    node->count = 0;
    if (depth >= MAX_DIRECTORY_DEPTH) {
        return dat_fail(error, DAT_FAULT_DAMAGED, container->file, 0,
                        "the directory is over %d levels deep", MAX_DIRECTORY_DEPTH);
    }
    if (!read_chain(container, offset, node->bytes, NODE_BYTES, 0, error)) {
        return false;
    }
    node->count = dat_u32_at(node->bytes + NODE_COUNT_OFFSET);
    return node->count <= NODE_ENTRIES ||
           dat_fail(error, DAT_FAULT_DAMAGED, container->file, 0,
                    "the directory node at 0x%" PRIX32 " claims %" PRIu32 " entries, and holds %d",
                    offset, node->count, NODE_ENTRIES);
}

static uint32_t node_child(const directory_node *node, size_t index) {
    return dat_u32_at(node->bytes + 4 * index);
}

static dat_entry node_entry(const directory_node *node, size_t index) {
    const uint8_t *at = node->bytes + NODE_ENTRIES_OFFSET + ENTRY_BYTES * index;
    return (dat_entry){.compressed = (dat_u32_at(at) & ENTRY_COMPRESSED) != 0,
                       .id = dat_u32_at(at + 4),
                       .offset = dat_u32_at(at + 8),
                       .size = dat_u32_at(at + 12)};
}

bool dat_container_open(dat_container *container, dat_file file, const uint8_t *bytes, size_t size,
                        dat_error *error) {
    if (size < HEADER_OFFSET + HEADER_BYTES) {
        return dat_fail(error, DAT_FAULT_DAMAGED, file, 0, "%zu bytes are too few for a DAT file",
                        size);
    }
    const uint8_t *header = bytes + HEADER_OFFSET;
    if (dat_u32_at(header) != MAGIC) {
        return dat_fail(error, DAT_FAULT_DAMAGED, file, 0, "%s",
                        dat_u32_at(bytes + OLD_HEADER_OFFSET) == MAGIC
                            ? "the format from before Throne of Destiny (2005) is not supported"
                            : "not a DAT file: there is no signature at 0x140");
    }
    *container = (dat_container){.bytes = bytes,
                                 .size = size,
                                 .file = file,
                                 .block_size = dat_u32_at(header + 4),
                                 .root = dat_u32_at(header + 32)};
    uint32_t stated_size = dat_u32_at(header + 8);
    uint32_t data_set = dat_u32_at(header + 12);
    if (data_set != (uint32_t)file) {
        return dat_fail(error, DAT_FAULT_DAMAGED, file, 0,
                        "not a %s file: its header names data set %" PRIu32,
                        file == DAT_FILE_CELL ? "cell" : "portal", data_set);
    }
    if (container->block_size < MIN_BLOCK_BYTES || container->block_size > size) {
        return dat_fail(error, DAT_FAULT_DAMAGED, file, 0,
                        "the header gives an impossible block size of %" PRIu32,
                        container->block_size);
    }
    if (stated_size > size) {
        return dat_fail(error, DAT_FAULT_DAMAGED, file, 0,
                        "cut short: it has %zu of the %" PRIu32 " bytes that its header states",
                        size, stated_size);
    }
    directory_node root;
    return read_node(container, container->root, 0, &root, error);
}

struct walk {
    const dat_container *container;
    uint32_t first;
    uint32_t last;
    dat_entry_visitor *visit;
    void *context;
    dat_error *error;
    size_t nodes_left; /* no more than the file can hold, so a tree that loops comes to an end */
    int64_t previous_id;
};

static bool visit_entry(struct walk *walk, const dat_entry *entry) {
    if (entry->id <= walk->previous_id) {
        return dat_fail(walk->error, DAT_FAULT_DAMAGED, walk->container->file, 0,
                        "the directory is out of order at 0x%08" PRIX32, entry->id);
    }
    walk->previous_id = entry->id;
    walk->visit(walk->context, entry);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DIRECTORY_DEPTH
static bool walk_node(struct walk *walk, uint32_t offset, int depth) {
    if (walk->nodes_left-- == 0) {
        return dat_fail(walk->error, DAT_FAULT_DAMAGED, walk->container->file, 0,
                        "the directory loops");
    }
    directory_node node;
    if (!read_node(walk->container, offset, depth, &node, walk->error)) {
        return false;
    }
    const bool leaf = node_child(&node, 0) == 0 || node_child(&node, 0) == UNUSED_CHILD;
    for (size_t i = 0; i < node.count; i++) {
        dat_entry entry = node_entry(&node, i);
        if (entry.id < walk->first) {
            continue;
        }
        if (!leaf && entry.id > walk->first && !walk_node(walk, node_child(&node, i), depth + 1)) {
            return false;
        }
        if (entry.id <= walk->last && !visit_entry(walk, &entry)) {
            return false;
        }
        if (entry.id >= walk->last) {
            return true;
        }
    }
    return leaf || walk_node(walk, node_child(&node, node.count), depth + 1);
}

bool dat_container_each(const dat_container *container, uint32_t first, uint32_t last,
                        dat_entry_visitor *visit, void *context, dat_error *error) {
    struct walk walk = {.container = container,
                        .first = first,
                        .last = last,
                        .visit = visit,
                        .context = context,
                        .error = error,
                        .nodes_left = container->size / NODE_BYTES + 1,
                        .previous_id = -1};
    return walk_node(&walk, container->root, 0);
}

static void keep_entry(void *context, const dat_entry *entry) {
    *(dat_entry *)context = *entry;
}

bool dat_container_find(const dat_container *container, uint32_t id, dat_entry *entry,
                        dat_error *error) {
    *entry = (dat_entry){.id = ~id};
    if (!dat_container_each(container, id, id, keep_entry, entry, error)) {
        error->record = id;
        return false;
    }
    return entry->id == id ||
           dat_fail(error, DAT_FAULT_MISSING, container->file, id, "not in the file");
}

uint8_t *dat_container_read(const dat_container *container, const dat_entry *entry,
                            dat_error *error) {
    if (entry->compressed) {
        dat_fail(error, DAT_FAULT_DAMAGED, container->file, entry->id,
                 "stored compressed, which no retail record is and acscope cannot read");
        return NULL;
    }
    if (entry->size > container->size || entry->size > MAX_RECORD_BYTES) {
        dat_fail(error, DAT_FAULT_DAMAGED, container->file, entry->id,
                 "the directory gives it an impossible size of %" PRIu32 " bytes", entry->size);
        return NULL;
    }
    uint8_t *bytes = malloc(entry->size > 0 ? entry->size : 1);
    if (bytes == NULL) {
        dat_fail(error, DAT_FAULT_MEMORY, container->file, entry->id, "out of memory");
        return NULL;
    }
    if (!read_chain(container, entry->offset, bytes, entry->size, entry->id, error)) {
        free(bytes);
        return NULL;
    }
    return bytes;
}
