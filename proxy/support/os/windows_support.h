/* Included first by each Windows file: the system's headers, and conversions to and from its ways.
 */
#pragma once

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif

#include <winsock2.h>

#include <windows.h>

#include <stdio.h>

/* Both return text for the caller to free, or NULL with errno set. */
wchar_t *os_widen(const char *utf8);
char *os_narrow(const wchar_t *wide);

/* Sets errno to the nearest match for GetLastError(). */
void os_translate_last_error(void);

HANDLE os_handle_of(FILE *stream);
