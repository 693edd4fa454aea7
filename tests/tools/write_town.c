/* write_town DIR: the DAT files of test_town.h, for tests of the real program and as fuzz seeds. */
#include "proxy/support/os/file.h"
#include "tests/support/test_town.h"

static bool save(const char *folder, const char *name, const text *bytes) {
    text path = {0};
    text_printf(&path, "%s/%s", folder, name);
    FILE *file = os_file_create(text_string(&path), true);
    text_free(&path);
    if (file == NULL) {
        return false;
    }
    const bool written = fwrite(bytes->bytes, 1, bytes->size, file) == bytes->size;
    return fclose(file) == 0 && written;
}

int main(int count, char **words) {
    test_dat *town = test_town();
    const bool saved = count == 2 && os_folder_create(words[1]) &&
                       save(words[1], "client_portal.dat", test_dat_bytes(town, DAT_FILE_PORTAL)) &&
                       save(words[1], "client_cell_1.dat", test_dat_bytes(town, DAT_FILE_CELL));
    test_dat_free(town);
    return saved ? 0 : 1;
}
