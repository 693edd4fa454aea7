/* The one rule for which files may be written over. Even --force spares what the command reads,
 * what its stdout or stderr goes to, and what any acscope is writing. */
#pragma once

#include "proxy/support/base/failure.h"

/* Notes a file that the command reads; "-" is the one that stdin comes from, if any. The list is
 * the process's, and is made before any thread starts. */
void overwriting_spare_input(const char *path);

/* Whether `path` holds data and the command reads a pipe, which might be fed from that very file.
 */
bool overwriting_may_feed_input(const char *path);

/* Whether stdout or stderr was redirected to this file, or for "-" to stdin's. */
bool overwriting_is_redirected_to(const char *path);

/* Passes "-", a pipe, a device and a file that does not exist. */
bool overwriting_check(const char *path, bool force, failure *why);
