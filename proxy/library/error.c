#include "proxy/library/export.h"

failure *library_failure(void) {
    static _Thread_local failure last;
    return &last;
}

const char *acscope_error(void) {
    return library_failure()->text;
}

const char *acscope_version(void) {
    return ACSCOPE_VERSION;
}
