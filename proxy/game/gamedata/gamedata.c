#include "proxy/game/gamedata/gamedata.h"

#include "proxy/support/base/memory.h"
#include "proxy/support/base/text.h"
#include "proxy/support/base/unicode.h"
#include "proxy/support/os/file.h"

#include <errno.h>
#include <stdlib.h>

typedef struct mapped_file {
    char *path;
    os_mapping mapping;
} mapped_file;

struct gamedata {
    mapped_file portal;
    mapped_file cell;
    dat_files files;
};

static const char *usual_name(dat_file file) {
    return file == DAT_FILE_CELL ? "client_cell_1.dat" : "client_portal.dat";
}

static bool equals_folded(const char *name, const char *lower_case) {
    for (; *lower_case != '\0'; name++, lower_case++) {
        if (ascii_lower((uint8_t)*name) != (uint8_t)*lower_case) {
            return false;
        }
    }
    return *name == '\0';
}

/* A listing is sorted, so of names that differ only in case the last is the one in lower case. */
static const char *find_name(const os_listing *listing, const char *lower_case) {
    for (size_t i = listing->count; i > 0; i--) {
        if (equals_folded(listing->names[i - 1], lower_case)) {
            return listing->names[i - 1];
        }
    }
    return NULL;
}

static char *join_path(const char *folder, const char *name) {
    text path = {0};
    text_add(&path, folder);
    if (path.size > 0 && path.bytes[path.size - 1] != '/' && path.bytes[path.size - 1] != '\\') {
        text_add_char(&path, '/');
    }
    text_add(&path, name);
    text_string(&path);
    return path.bytes;
}

static bool open_container(gamedata *files, dat_file file, const void *bytes, size_t size,
                           failure *why) {
    dat_container *container = file == DAT_FILE_CELL ? &files->files.cell : &files->files.portal;
    dat_error error;
    return dat_container_open(container, file, bytes, size, &error) ||
           gamedata_explain(files, &error, why);
}

static bool open_file(gamedata *files, dat_file file, const char *folder, const os_listing *listing,
                      failure *why) {
    const char *name = find_name(listing, usual_name(file));
    if (name == NULL) {
        return fail(why, "%s: there is no %s in it; --dat takes the folder of the game's DAT files",
                    folder, usual_name(file));
    }
    mapped_file *mapped = file == DAT_FILE_CELL ? &files->cell : &files->portal;
    mapped->path = join_path(folder, name);
    if (!os_file_map(mapped->path, &mapped->mapping)) {
        return fail(why, "%s: %s", mapped->path, strerror(errno));
    }
    return open_container(files, file, mapped->mapping.bytes, mapped->mapping.size, why);
}

gamedata *gamedata_map(const char *folder, failure *why) {
    os_listing listing = {0};
    if (os_path_kind_of(folder) == OS_PATH_FILE) {
        fail(why, "%s: is a file; --dat takes the folder of the game's DAT files", folder);
        return NULL;
    }
    if (!os_folder_list(folder, &listing)) {
        fail(why, "%s: %s", folder, strerror(errno));
        return NULL;
    }
    gamedata *files = memory_new(1, sizeof *files);
    if (!open_file(files, DAT_FILE_PORTAL, folder, &listing, why) ||
        !open_file(files, DAT_FILE_CELL, folder, &listing, why)) {
        gamedata_close(files);
        files = NULL;
    }
    os_listing_free(&listing);
    return files;
}

gamedata *gamedata_borrow(const void *portal, size_t portal_size, const void *cell,
                          size_t cell_size, failure *why) {
    gamedata *files = memory_new(1, sizeof *files);
    files->portal.path = memory_copy_string(usual_name(DAT_FILE_PORTAL));
    files->cell.path = memory_copy_string(usual_name(DAT_FILE_CELL));
    if (!open_container(files, DAT_FILE_PORTAL, portal, portal_size, why) ||
        !open_container(files, DAT_FILE_CELL, cell, cell_size, why)) {
        gamedata_close(files);
        return NULL;
    }
    return files;
}

gamedata *gamedata_open(const char *folder, failure *why) {
    gamedata *files = gamedata_map(folder, why);
    world_cache *trial = files != NULL ? gamedata_new_cache(files, why) : NULL;
    if (trial == NULL) {
        gamedata_close(files);
        return NULL;
    }
    world_cache_destroy(trial);
    return files;
}

void gamedata_close(gamedata *files) {
    if (files != NULL) {
        os_file_unmap(&files->portal.mapping);
        os_file_unmap(&files->cell.mapping);
        free(files->portal.path);
        free(files->cell.path);
        free(files);
    }
}

const dat_files *gamedata_files(const gamedata *files) {
    return &files->files;
}

const char *gamedata_path(const gamedata *files, dat_file file) {
    return file == DAT_FILE_CELL ? files->cell.path : files->portal.path;
}

world_cache *gamedata_new_cache(const gamedata *files, failure *why) {
    dat_error error;
    world_cache *cache = world_cache_create(&files->files, WORLD_DEFAULT_CACHE_BYTES, &error);
    if (cache == NULL) {
        gamedata_explain(files, &error, why);
    }
    return cache;
}

bool gamedata_world_open(gamedata_world *place, const gamedata *files, failure *why) {
    *place = (gamedata_world){.cache = gamedata_new_cache(files, why)};
    if (place->cache == NULL) {
        return false;
    }
    place->world = world_create(place->cache);
    if (place->world == NULL) {
        gamedata_world_close(place);
    }
    return place->world != NULL || fail(why, "out of memory");
}

void gamedata_world_close(gamedata_world *place) {
    world_destroy(place->world);
    world_cache_destroy(place->cache);
    *place = (gamedata_world){0};
}

bool gamedata_explain(const gamedata *files, const dat_error *cause, failure *why) {
    const char *path = gamedata_path(files, cause->file);
    if (cause->record == 0) {
        return fail(why, "%s: %s", path, cause->cause);
    }
    return fail(why, "%s: %s 0x%08X: %s", path,
                dat_kind_name(dat_kind_of(cause->file, cause->record)), (unsigned)cause->record,
                cause->cause);
}
