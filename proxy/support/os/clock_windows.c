#include "proxy/support/os/windows_support.h"

#include "proxy/support/os/clock.h"

/* Windows counts tenths of a microsecond from 1601. */
static const int64_t MICROSECONDS_BEFORE_1970 = 11644473600000000;

int64_t os_wall_microseconds(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    uint64_t ticks = (uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime;
    return (int64_t)(ticks / 10) - MICROSECONDS_BEFORE_1970;
}

int64_t os_monotonic_microseconds(void) {
    LARGE_INTEGER rate;
    LARGE_INTEGER count;
    QueryPerformanceFrequency(&rate);
    QueryPerformanceCounter(&count);
    return count.QuadPart / rate.QuadPart * 1000000 +
           count.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart;
}

void os_sleep_microseconds(int64_t duration) {
    int64_t end = os_monotonic_microseconds() + duration;
    for (int64_t left = duration; left > 0; left = end - os_monotonic_microseconds()) {
        int64_t milliseconds = (left + 999) / 1000;
        Sleep(milliseconds < MAXLONG ? (DWORD)milliseconds : MAXLONG);
    }
}
