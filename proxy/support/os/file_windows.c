#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/clock.h"
#include "proxy/support/os/file.h"
#include "proxy/support/os/listing.h"

#include <aclapi.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHARE_NO_WRITING = FILE_SHARE_READ | FILE_SHARE_DELETE,
    SHARE_ALL = SHARE_NO_WRITING | FILE_SHARE_WRITE,
    LARGEST_TRANSFER_BYTES = 1 << 20,
};

/* Security attributes that grant a file to the current user alone, and all that they point to. */
typedef struct {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    union {
        ACL list;
        BYTE room[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
    } access;
} owner_only;

static bool grant_to_current_user(ACL *list) {
    union {
        TOKEN_USER token;
        BYTE room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    HANDLE token = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
        return false;
    }
    DWORD size = 0;
    bool known = GetTokenInformation(token, TokenUser, &user, sizeof user, &size);
    CloseHandle(token);
    return known && AddAccessAllowedAce(list, ACL_REVISION, FILE_ALL_ACCESS, user.token.User.Sid);
}

static bool owner_only_init(owner_only *security) {
    SECURITY_DESCRIPTOR *descriptor = &security->descriptor;
    security->attributes = (SECURITY_ATTRIBUTES){sizeof security->attributes, descriptor, FALSE};
    bool ready = InitializeAcl(&security->access.list, sizeof security->access, ACL_REVISION) &&
                 grant_to_current_user(&security->access.list) &&
                 InitializeSecurityDescriptor(descriptor, SECURITY_DESCRIPTOR_REVISION) &&
                 SetSecurityDescriptorDacl(descriptor, TRUE, &security->access.list, FALSE) &&
                 SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    if (!ready) {
        os_translate_last_error();
    }
    return ready;
}

/* Frees a widened path after a system call, and turns that call's failure into errno. */
static bool finish_call(bool succeeded, wchar_t *path) {
    if (!succeeded && path != NULL) {
        os_translate_last_error();
    }
    free(path);
    return succeeded;
}

static HANDLE open_handle(const char *path, DWORD access, SECURITY_ATTRIBUTES *security,
                          DWORD disposition, DWORD flags) {
    wchar_t *wide = os_widen(path);
    bool is_created = disposition == CREATE_ALWAYS || disposition == CREATE_NEW;
    DWORD sharing = is_created ? SHARE_NO_WRITING : SHARE_ALL;
    HANDLE handle = wide == NULL
                        ? INVALID_HANDLE_VALUE
                        : CreateFileW(wide, access, sharing, security, disposition, flags, NULL);
    finish_call(handle != INVALID_HANDLE_VALUE, wide);
    return handle;
}

/* Takes over `handle`, which may be that of a failed open. */
static FILE *stream_on(HANDLE handle, int flags, const char *mode) {
    if (handle == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    int descriptor = _open_osfhandle((intptr_t)handle, flags | _O_BINARY);
    if (descriptor < 0) {
        CloseHandle(handle);
        return NULL;
    }
    FILE *file = _fdopen(descriptor, mode);
    if (file == NULL) {
        _close(descriptor);
    }
    return file;
}

static DWORD attributes_of(const char *path) {
    wchar_t *wide = os_widen(path);
    DWORD attributes = wide == NULL ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(wide);
    finish_call(attributes != INVALID_FILE_ATTRIBUTES, wide);
    return attributes;
}

/* Told by name, because looking at a named pipe uses up its connection. */
static bool names_a_device(const char *path) {
    return strncmp(path, "\\\\.\\", 4) == 0 || _stricmp(path, "NUL") == 0;
}

os_path_kind os_path_kind_of(const char *path) {
    if (names_a_device(path)) {
        return OS_PATH_STREAM;
    }
    DWORD attributes = attributes_of(path);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return OS_PATH_MISSING;
    }
    return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? OS_PATH_FOLDER : OS_PATH_FILE;
}

bool os_path_is_link(const char *path) {
    /* Folders synchronised with a cloud are reparse points too, so the tag decides. */
    WIN32_FIND_DATAW entry;
    wchar_t *wide = os_widen(path);
    HANDLE search = wide == NULL ? INVALID_HANDLE_VALUE : FindFirstFileW(wide, &entry);
    if (!finish_call(search != INVALID_HANDLE_VALUE, wide)) {
        return false;
    }
    FindClose(search);
    return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
           IsReparseTagNameSurrogate(entry.dwReserved0);
}

static bool describe_file(const char *path, BY_HANDLE_FILE_INFORMATION *description) {
    os_path_kind kind = os_path_kind_of(path);
    if (kind == OS_PATH_FOLDER || kind == OS_PATH_STREAM) {
        errno = kind == OS_PATH_FOLDER ? EISDIR : ESPIPE;
        return false;
    }
    HANDLE handle = open_handle(path, 0, NULL, OPEN_EXISTING, 0);
    if (handle == INVALID_HANDLE_VALUE) {
        return false;
    }
    bool described = GetFileInformationByHandle(handle, description);
    os_translate_last_error();
    CloseHandle(handle);
    return described;
}

static os_file_id id_of(const BY_HANDLE_FILE_INFORMATION *description) {
    return (os_file_id){description->dwVolumeSerialNumber,
                        (uint64_t)description->nFileIndexHigh << 32 | description->nFileIndexLow};
}

bool os_path_id(const char *path, os_file_id *id) {
    BY_HANDLE_FILE_INFORMATION description = {0};
    bool exists = describe_file(path, &description);
    *id = id_of(&description);
    return exists;
}

bool os_stream_id(FILE *file, os_file_id *id) {
    BY_HANDLE_FILE_INFORMATION description = {0};
    bool is_ordinary = GetFileType(os_handle_of(file)) == FILE_TYPE_DISK &&
                       GetFileInformationByHandle(os_handle_of(file), &description);
    *id = id_of(&description);
    return is_ordinary;
}

bool os_file_is_taken(const char *path) {
    HANDLE handle = open_handle(path, GENERIC_WRITE, NULL, OPEN_EXISTING, 0);
    if (handle != INVALID_HANDLE_VALUE) {
        CloseHandle(handle);
    }
    return handle == INVALID_HANDLE_VALUE && errno == EBUSY;
}

bool os_file_size(const char *path, uint64_t *size) {
    BY_HANDLE_FILE_INFORMATION description;
    if (!describe_file(path, &description)) {
        return false;
    }
    *size = (uint64_t)description.nFileSizeHigh << 32 | description.nFileSizeLow;
    return true;
}

FILE *os_file_open(const char *path) {
    if (os_path_kind_of(path) == OS_PATH_FOLDER) {
        errno = EISDIR;
        return NULL;
    }
    return stream_on(open_handle(path, GENERIC_READ, NULL, OPEN_EXISTING, 0), _O_RDONLY, "rb");
}

/* A file that is emptied keeps its old permissions. This fails on file systems that have none. */
static void restrict_existing(const char *path, owner_only *security) {
    wchar_t *wide = os_widen(path);
    if (wide != NULL) {
        SetNamedSecurityInfoW(wide, SE_FILE_OBJECT,
                              DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION, NULL,
                              NULL, &security->access.list, NULL);
    }
    free(wide);
}

FILE *os_file_create(const char *path, bool overwrite) {
    os_path_kind kind = os_path_kind_of(path);
    if (kind == OS_PATH_STREAM) {
        return stream_on(open_handle(path, GENERIC_WRITE, NULL, OPEN_EXISTING, 0), _O_WRONLY, "wb");
    }
    if (kind == OS_PATH_FOLDER) {
        errno = EISDIR;
        return NULL;
    }
    owner_only security;
    if (!owner_only_init(&security)) {
        return NULL;
    }
    HANDLE handle = open_handle(path, GENERIC_WRITE, &security.attributes,
                                overwrite ? CREATE_ALWAYS : CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
    if (handle != INVALID_HANDLE_VALUE && kind == OS_PATH_FILE) {
        restrict_existing(path, &security);
    }
    return stream_on(handle, _O_WRONLY, "wb");
}

FILE *os_file_append(const char *path) {
    owner_only security;
    if (!owner_only_init(&security)) {
        return NULL;
    }
    HANDLE handle = open_handle(path, FILE_GENERIC_WRITE & ~(DWORD)FILE_WRITE_DATA,
                                &security.attributes, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL);
    return stream_on(handle, _O_WRONLY | _O_APPEND, "ab");
}

/* The user's temporary folder is private to them. */
FILE *os_file_temporary(void) {
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH + 1];
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (GetTempPathW(MAX_PATH + 1, folder) != 0 && GetTempFileNameW(folder, L"acs", 0, path) != 0) {
        handle = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                             FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    }
    os_translate_last_error();
    return stream_on(handle, _O_RDWR, "w+b");
}

bool os_file_seek(FILE *file, uint64_t offset) {
    return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}

ptrdiff_t os_file_read_direct(FILE *file, void *bytes, size_t capacity) {
    DWORD size = 0;
    DWORD wanted = capacity < LARGEST_TRANSFER_BYTES ? (DWORD)capacity : LARGEST_TRANSFER_BYTES;
    if (ReadFile(os_handle_of(file), bytes, wanted, &size, NULL) ||
        GetLastError() == ERROR_BROKEN_PIPE) {
        return size;
    }
    os_translate_last_error();
    return -1;
}

/* A pipe cannot be waited on, only looked into. For anything else the look fails. */
bool os_file_wait_readable(FILE *file, int64_t microseconds) {
    int64_t end = os_monotonic_microseconds() + microseconds;
    DWORD waiting = 0;
    while (PeekNamedPipe(os_handle_of(file), NULL, 0, NULL, &waiting, NULL) && waiting == 0) {
        if (os_monotonic_microseconds() >= end) {
            return false;
        }
        Sleep(1);
    }
    return true;
}

static bool move_handle(FILE *file, uint64_t offset) {
    LARGE_INTEGER place = {.QuadPart = (LONGLONG)offset};
    return SetFilePointerEx(os_handle_of(file), place, NULL, FILE_BEGIN);
}

bool os_file_truncate(FILE *file, uint64_t size) {
    return move_handle(file, size) && SetEndOfFile(os_handle_of(file));
}

size_t os_file_write_direct(FILE *file, const void *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        DWORD piece =
            size - done < LARGEST_TRANSFER_BYTES ? (DWORD)(size - done) : LARGEST_TRANSFER_BYTES;
        DWORD written = 0;
        if (!WriteFile(os_handle_of(file), (const uint8_t *)bytes + done, piece, &written, NULL)) {
            os_translate_last_error();
            break;
        }
        done += written;
    }
    return done;
}

bool os_file_write_at(FILE *file, uint64_t offset, const void *bytes, size_t size) {
    return move_handle(file, offset) && os_file_write_direct(file, bytes, size) == size;
}

bool os_file_remove(const char *path) {
    wchar_t *wide = os_widen(path);
    return finish_call(wide != NULL && DeleteFileW(wide), wide);
}

bool os_file_rename(const char *from, const char *to) {
    wchar_t *old_name = os_widen(from);
    wchar_t *new_name = old_name == NULL ? NULL : os_widen(to);
    bool moved = finish_call(
        new_name != NULL && MoveFileExW(old_name, new_name, MOVEFILE_REPLACE_EXISTING), new_name);
    free(old_name);
    return moved;
}

/* The view keeps the file and its mapping open. */
static const uint8_t *view_of(const char *path, size_t size) {
    HANDLE file = open_handle(path, GENERIC_READ, NULL, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    HANDLE section = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    const uint8_t *view =
        section == NULL ? NULL : MapViewOfFile(section, FILE_MAP_READ, 0, 0, size);
    os_translate_last_error();
    if (section != NULL) {
        CloseHandle(section);
    }
    CloseHandle(file);
    return view;
}

bool os_file_map(const char *path, os_mapping *mapping) {
    *mapping = (os_mapping){0};
    uint64_t size = 0;
    if (!os_file_size(path, &size)) {
        return false;
    }
    if (size > 0 && (mapping->bytes = view_of(path, size)) == NULL) {
        return false;
    }
    mapping->size = size;
    return true;
}

void os_file_unmap(os_mapping *mapping) {
    if (mapping->bytes != NULL) {
        UnmapViewOfFile(mapping->bytes);
    }
    *mapping = (os_mapping){0};
}

bool os_folder_create(const char *path) {
    if (os_path_kind_of(path) == OS_PATH_FOLDER) {
        return true;
    }
    wchar_t *wide = os_widen(path);
    return finish_call(wide != NULL && CreateDirectoryW(wide, NULL), wide);
}

static HANDLE search_folder(const char *path, WIN32_FIND_DATAW *first) {
    size_t size = strlen(path) + sizeof "\\*";
    char *pattern = malloc(size);
    if (pattern == NULL) {
        return INVALID_HANDLE_VALUE;
    }
    snprintf(pattern, size, "%s\\*", path);
    wchar_t *wide = os_widen(pattern);
    free(pattern);
    HANDLE search = wide == NULL ? INVALID_HANDLE_VALUE : FindFirstFileW(wide, first);
    finish_call(search != INVALID_HANDLE_VALUE, wide);
    return search;
}

bool os_folder_list(const char *path, os_listing *listing) {
    *listing = (os_listing){0};
    WIN32_FIND_DATAW entry;
    HANDLE search = search_folder(path, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    bool complete = true;
    do {
        char *name = os_narrow(entry.cFileName);
        complete = name != NULL && os_listing_add(listing, name);
        free(name);
    } while (complete && FindNextFileW(search, &entry));
    FindClose(search);
    if (!complete) {
        os_listing_free(listing);
    }
    os_listing_sort(listing);
    return complete;
}
