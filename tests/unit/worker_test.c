/* The queues and the clock of a live run. */
#include <criterion/criterion.h>
#include <stdatomic.h>

#include "proxy/run/live/stamps.h"
#include "proxy/run/live/thread.h"
#include "proxy/run/live/worker.h"
#include "proxy/support/os/clock.h"

enum { PRODUCERS = 2, ITEMS_EACH = 20000, LONGEST_BODY = 23 };

typedef struct label {
    uint32_t producer;
    uint32_t number;
} label;

typedef struct tally {
    worker *taker;
    atomic_uint producers_started;
    atomic_bool blocked;
    uint32_t next[PRODUCERS];
    uint64_t taken;
    bool disordered;
    bool finished;
} tally;

static const char BODY[LONGEST_BODY] = "abcdefghijklmnopqrstuv";

static void take(void *context, const uint8_t *item, size_t size) {
    tally *seen = context;
    while (seen->blocked) {
        os_sleep_microseconds(1000);
    }
    const label *head = (const label *)item;
    seen->disordered |= head->number < seen->next[head->producer] ||
                        size != sizeof *head + head->number % LONGEST_BODY ||
                        memcmp(head + 1, BODY, size - sizeof *head) != 0;
    seen->next[head->producer] = head->number + 1;
    seen->taken++;
}

static void finish(void *context) {
    ((tally *)context)->finished = true;
}

static void *produce(void *context) {
    tally *seen = context;
    label head = {.producer = seen->producers_started++};
    for (; head.number < ITEMS_EACH; head.number++) {
        worker_offer(seen->taker, &head, sizeof head, BODY, head.number % LONGEST_BODY);
    }
    return NULL;
}

/* Returns how many items were dropped. */
static uint64_t run(tally *seen, size_t queue_bytes) {
    seen->taker = worker_start(
        &(worker_job){.take = take, .finish = finish, .context = seen, .queue_bytes = queue_bytes});
    pthread_t other = thread_start(produce, seen);
    produce(seen);
    pthread_join(other, NULL);
    seen->blocked = false;
    uint64_t dropped = worker_dropped(seen->taker);
    worker_join(seen->taker);
    cr_expect(seen->finished && !seen->disordered);
    cr_expect_eq(seen->taken + dropped, PRODUCERS * ITEMS_EACH);
    return dropped;
}

Test(worker, everything_offered_is_taken_whole_and_in_order) {
    cr_expect_eq(run(&(tally){0}, 4 << 20), 0);
}

Test(worker, a_stuck_worker_holds_up_no_one_and_its_drops_are_counted, .timeout = 60) {
    cr_expect_gt(run(&(tally){.blocked = true}, 1000), 0);
}

Test(stamps, a_captures_own_time_is_kept_but_never_runs_back_or_ahead) {
    live_stamps clock = stamps_start();
    int64_t captured = clock.latest + 1000;
    os_sleep_microseconds(2000);
    cr_expect_eq(stamps_next(&clock, captured), captured);
    cr_expect_eq(stamps_next(&clock, captured - 3600000000), captured);
    int64_t ahead = stamps_next(&clock, captured + 3600000000);
    cr_expect_leq(ahead, stamps_now(&clock));
}

Test(stamps, a_step_of_the_wall_clock_is_taken_out) {
    live_stamps clock = stamps_start();
    clock.offset += 3600000000; /* as if the wall clock had been set back an hour since */
    int64_t before = stamps_now(&clock);
    int64_t stamp = stamps_next(&clock, os_wall_microseconds());
    cr_expect(stamp > before - 60000000 && stamp <= stamps_now(&clock));
}
