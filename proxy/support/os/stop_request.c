#include "proxy/support/os/stop_request.h"

#include "proxy/support/os/clock.h"
#include "proxy/support/os/stop.h"

#include <stdatomic.h>

/* When the first request came, or 0. */
static atomic_llong requested_at;

bool os_stop_take_request(void) {
    long long now = os_monotonic_microseconds();
    long long first = 0;
    return atomic_compare_exchange_strong(&requested_at, &first, now) ||
           now - first < OS_STOP_REPEAT_MICROSECONDS;
}

bool os_stop_requested(void) {
    return atomic_load_explicit(&requested_at, memory_order_relaxed) != 0;
}
