#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>

#include "proxy/support/os/file.h"

static char folder[] = "/tmp/acscope-XXXXXX";
static bool made;

const char *scratch_path(const char *name) {
    static char path[PATH_MAX];
    made = made || mkdtemp(folder);
    cr_assert(made, "cannot make a scratch folder");
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void scratch_remove(void) {
    os_listing files;
    if (!made || !os_folder_list(folder, &files)) {
        return;
    }
    for (size_t i = 0; i < files.count; i++) {
        remove(scratch_path(files.names[i]));
    }
    os_listing_free(&files);
    remove(folder);
}
