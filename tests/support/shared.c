#include "tests/support/shared.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *shared_path(const char *name) {
    static char path[4096];
    const char *folder = getenv("ACSCOPE_SHARED");
    folder = folder ? folder : "../shared";
    if (access(folder, R_OK) != 0) {
        fprintf(stderr, "skipped %s::%s: needs %s\n", criterion_current_test->category,
                criterion_current_test->name, folder);
        cr_skip_test();
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

uint8_t *shared_read(const char *name, size_t *size) {
    FILE *file = fopen(shared_path(name), "rb");
    cr_assert_not_null(file, "cannot open %s", name);
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    uint8_t *bytes = calloc(*size + 1, 1);
    cr_assert_eq(fread(bytes, 1, *size, file), *size);
    fclose(file);
    return bytes;
}

cJSON *shared_read_lines(const char *name) {
    size_t size = 0;
    char *text = (char *)shared_read(name, &size);
    cJSON *lines = cJSON_CreateArray();
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        cr_assert(cJSON_AddItemToArray(lines, cJSON_Parse(line)), "%s: bad line %s", name, line);
    }
    free(text);
    return lines;
}
