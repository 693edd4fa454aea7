/* Why something could not be done, as a sentence for the user that names the file, the place and
 * the cause. Functions that can fail take one last, and fill it when they return false or NULL. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(at) __attribute__((format(__MINGW_PRINTF_FORMAT, at, (at) + 1)))
#else
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#endif

typedef struct failure {
    char text[1024];
} failure;

/* Sets the text, which may quote the old one, and returns false. */
bool fail(failure *why, const char *format, ...) PRINTF_LIKE(2);

typedef struct notice_sink {
    void (*take)(void *context, const char *sentence);
    void *context;
} notice_sink;

/* Sends later notices there in place of stderr, until it is called with a zeroed sink. */
void notice_divert(notice_sink sink);
bool notice_is_diverted(void);

/* Prints "acscope: " and the text on stderr, with control characters made harmless. */
void notice(const char *format, ...) PRINTF_LIKE(1);
