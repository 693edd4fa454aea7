/* The public header as the library itself includes it: these symbols alone are exported. */
#pragma once

#define ACSCOPE_API __attribute__((visibility("default")))
#include "proxy/library/acscope.h"

#include "proxy/support/base/failure.h"

/* What acscope_error() returns on this thread. */
failure *library_failure(void);
