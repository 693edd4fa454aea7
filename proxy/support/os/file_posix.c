#include "proxy/support/os/posix.h"

#include "proxy/support/os/file.h"
#include "proxy/support/os/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { OWNER_ONLY = S_IRUSR | S_IWUSR };

os_path_kind os_path_kind_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return OS_PATH_MISSING;
    }
    if (S_ISDIR(status.st_mode)) {
        return OS_PATH_FOLDER;
    }
    return S_ISREG(status.st_mode) ? OS_PATH_FILE : OS_PATH_STREAM;
}

bool os_path_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool os_path_id(const char *path, os_file_id *id) {
    struct stat status = {0};
    bool exists = stat(path, &status) == 0;
    *id = (os_file_id){status.st_dev, status.st_ino};
    return exists;
}

bool os_stream_id(FILE *file, os_file_id *id) {
    struct stat status = {0};
    bool exists = fstat(fileno(file), &status) == 0;
    *id = (os_file_id){status.st_dev, status.st_ino};
    return exists && S_ISREG(status.st_mode);
}

static bool take_ordinary_size(const struct stat *status, uint64_t *size) {
    if (!S_ISREG(status->st_mode)) {
        errno = S_ISDIR(status->st_mode) ? EISDIR : ESPIPE;
        return false;
    }
    *size = (uint64_t)status->st_size;
    return true;
}

bool os_file_size(const char *path, uint64_t *size) {
    struct stat status;
    return stat(path, &status) == 0 && take_ordinary_size(&status, size);
}

/* Takes over `descriptor`, which may be the -1 of a failed open. */
static FILE *stream_on(int descriptor, const char *mode) {
    if (descriptor < 0) {
        return NULL;
    }
    FILE *file = fdopen(descriptor, mode);
    if (file == NULL) {
        os_close_keeping_errno(descriptor);
    }
    return file;
}

FILE *os_file_open(const char *path) {
    if (os_path_kind_of(path) == OS_PATH_FOLDER) {
        errno = EISDIR;
        return NULL;
    }
    return stream_on(open(path, O_RDONLY | O_CLOEXEC), "rb");
}

/* On a file system without locks, nothing is ever found to be locked. */
static bool is_locked(int descriptor, int kind) {
    return flock(descriptor, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool os_file_is_taken(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_taken = descriptor >= 0 && is_locked(descriptor, LOCK_SH);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return is_taken;
}

FILE *os_file_create(const char *path, bool overwrite) {
    os_path_kind kind = os_path_kind_of(path);
    if (kind == OS_PATH_STREAM || kind == OS_PATH_FOLDER) {
        return stream_on(open(path, O_WRONLY | O_CLOEXEC), "wb");
    }
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (overwrite ? 0 : O_EXCL);
    int descriptor = open(path, flags, OWNER_ONLY);
    bool is_taken = descriptor >= 0 && is_locked(descriptor, LOCK_EX);
    if (is_taken || (descriptor >= 0 && overwrite && ftruncate(descriptor, 0) != 0)) {
        errno = is_taken ? EBUSY : errno;
        os_close_keeping_errno(descriptor);
        return NULL;
    }
    if (descriptor >= 0 && kind == OS_PATH_FILE) {
        (void)fchmod(descriptor, OWNER_ONLY); /* fails on file systems that have no owners */
    }
    return stream_on(descriptor, "wb");
}

FILE *os_file_append(const char *path) {
    return stream_on(open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, OWNER_ONLY), "ab");
}

FILE *os_file_temporary(void) {
    const char *folder = getenv("TMPDIR");
    if (folder == NULL || folder[0] == '\0') {
        folder = "/tmp";
    }
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/acscope-XXXXXX", folder) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        unlink(path);
    }
    return stream_on(descriptor, "w+b");
}

bool os_file_seek(FILE *file, uint64_t offset) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

ptrdiff_t os_file_read_direct(FILE *file, void *bytes, size_t capacity) {
    struct pollfd input = {.fd = fileno(file), .events = POLLIN};
    ssize_t size = 0;
    while ((size = read(input.fd, bytes, capacity)) < 0 && (errno == EAGAIN || errno == EINTR)) {
        (void)poll(&input, 1, -1);
    }
    return size;
}

bool os_file_wait_readable(FILE *file, int64_t microseconds) {
    struct pollfd input = {.fd = fileno(file), .events = POLLIN};
    return poll(&input, 1, (int)((microseconds + 999) / 1000)) > 0;
}

bool os_file_truncate(FILE *file, uint64_t size) {
    return ftruncate(fileno(file), (off_t)size) == 0;
}

size_t os_file_write_direct(FILE *file, const void *bytes, size_t size) {
    struct pollfd output = {.fd = fileno(file), .events = POLLOUT};
    size_t done = 0;
    while (done < size) {
        ssize_t written = write(output.fd, (const uint8_t *)bytes + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) { /* the parent process handed over a non-blocking pipe */
            (void)poll(&output, 1, -1);
        } else if (errno != EINTR) {
            break;
        }
    }
    return done;
}

bool os_file_write_at(FILE *file, uint64_t offset, const void *bytes, size_t size) {
    return lseek(fileno(file), (off_t)offset, SEEK_SET) >= 0 &&
           os_file_write_direct(file, bytes, size) == size;
}

bool os_file_remove(const char *path) {
    return unlink(path) == 0;
}

bool os_file_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

static bool map_descriptor(int descriptor, os_mapping *mapping) {
    struct stat status;
    uint64_t size = 0;
    if (fstat(descriptor, &status) != 0 || !take_ordinary_size(&status, &size)) {
        return false;
    }
    void *bytes = size == 0 ? NULL : mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) { /* NOLINT(performance-no-int-to-ptr) */
        return false;
    }
    *mapping = (os_mapping){.bytes = bytes, .size = size};
    return true;
}

bool os_file_map(const char *path, os_mapping *mapping) {
    *mapping = (os_mapping){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    bool mapped = map_descriptor(descriptor, mapping);
    os_close_keeping_errno(descriptor);
    return mapped;
}

void os_file_unmap(os_mapping *mapping) {
    if (mapping->bytes != NULL) {
        munmap((void *)mapping->bytes, mapping->size);
    }
    *mapping = (os_mapping){0};
}

bool os_folder_create(const char *path) {
    return os_path_kind_of(path) == OS_PATH_FOLDER || mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0;
}

static bool read_names(DIR *folder, os_listing *listing) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (entry == NULL) {
            return errno == 0;
        }
        if (!os_listing_add(listing, entry->d_name)) {
            return false;
        }
    }
}

bool os_folder_list(const char *path, os_listing *listing) {
    *listing = (os_listing){0};
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return false;
    }
    bool complete = read_names(folder, listing);
    int cause = errno;
    closedir(folder);
    if (!complete) {
        os_listing_free(listing);
    }
    os_listing_sort(listing);
    errno = cause;
    return complete;
}
