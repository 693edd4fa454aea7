#include "proxy/run/live/worker.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "proxy/run/live/thread.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/process.h"

/* The clock is read once in this many bytes: reading it costs as much as recording a datagram. */
enum { BYTES_PER_GLANCE = 2048 };

/* Items end to end, each after its size as a uint64_t and padded to a multiple of that. */
typedef struct batch {
    uint8_t *bytes;
    size_t size;
} batch;

struct worker {
    worker_job job;
    pthread_t thread;
    pthread_mutex_t lock; /* guards `filling`. The worker holds it only to swap the two */
    batch filling;
    batch emptying;
    int64_t paused_at;
    atomic_uint_least64_t dropped;
    atomic_uint_least64_t pulse;
    atomic_bool closed;
    atomic_bool abandoned;
    atomic_bool finished;
};

static size_t room_for(size_t item_size) {
    const size_t word = sizeof(uint64_t);
    return word + (item_size + word - 1) / word * word;
}

static uint8_t *append(uint8_t *at, const void *bytes, size_t size) {
    if (size > 0) {
        memcpy(at, bytes, size);
    }
    return at + size;
}

bool worker_offer(worker *self, const void *head, size_t head_size, const void *body,
                  size_t body_size) {
    uint64_t size = head_size + body_size;
    pthread_mutex_lock(&self->lock);
    bool fits = room_for(size) <= self->job.queue_bytes - self->filling.size;
    if (fits) {
        uint8_t *at = append(self->filling.bytes + self->filling.size, &size, sizeof size);
        append(append(at, head, head_size), body, body_size);
        self->filling.size += room_for(size);
    }
    pthread_mutex_unlock(&self->lock);
    if (!fits) {
        self->dropped++;
    }
    return fits;
}

static void swap_batches(worker *self) {
    batch spare = {.bytes = self->emptying.bytes};
    pthread_mutex_lock(&self->lock);
    self->emptying = self->filling;
    self->filling = spare;
    pthread_mutex_unlock(&self->lock);
}

static void pause_job(worker *self) {
    if (self->job.pause) {
        self->job.pause(self->job.context);
    }
    self->paused_at = os_monotonic_microseconds();
    self->pulse++;
}

static void empty_batch(worker *self) {
    self->paused_at = os_monotonic_microseconds();
    for (size_t at = 0, glanced_at = 0; at < self->emptying.size && !self->abandoned;) {
        uint64_t size;
        memcpy(&size, self->emptying.bytes + at, sizeof size);
        self->job.take(self->job.context, self->emptying.bytes + at + sizeof size, size);
        at += room_for(size);
        if (at - glanced_at < BYTES_PER_GLANCE) {
            continue;
        }
        glanced_at = at;
        if (os_monotonic_microseconds() - self->paused_at >= WORKER_ROUND_MICROSECONDS) {
            pause_job(self);
        }
    }
}

/* All workers wake at the same moments, so that together they disturb the machine once a round. */
static int64_t start_of_next_round(void) {
    return (os_monotonic_microseconds() / WORKER_ROUND_MICROSECONDS + 1) *
           WORKER_ROUND_MICROSECONDS;
}

void worker_sleep_until_next_round(void) {
    os_sleep_microseconds(start_of_next_round() - os_monotonic_microseconds());
}

static void *work(void *context) {
    worker *self = context;
    os_thread_set_pace(self->job.may_fall_behind ? OS_THREAD_MODEST : OS_THREAD_PATIENT);
    for (bool last = false; !last;) {
        int64_t next_round = start_of_next_round();
        last = self->closed;
        swap_batches(self);
        empty_batch(self);
        pause_job(self);
        if (!self->closed) {
            os_sleep_microseconds(next_round - os_monotonic_microseconds());
        }
    }
    if (self->job.finish) {
        self->job.finish(self->job.context);
    }
    self->finished = true;
    return NULL;
}

worker *worker_start(const worker_job *job) {
    worker *self = memory_new(1, sizeof *self);
    self->job = *job;
    self->filling.bytes = memory_resize(NULL, job->queue_bytes, 1);
    self->emptying.bytes = memory_resize(NULL, job->queue_bytes, 1);
    pthread_mutex_init(&self->lock, NULL);
    self->thread = thread_start(work, self);
    return self;
}

uint64_t worker_dropped(const worker *self) {
    return self->dropped;
}

uint64_t worker_pulse(const worker *self) {
    return self->pulse;
}

void worker_close(worker *self) {
    self->closed = true;
}

bool worker_has_finished(const worker *self) {
    return self->finished;
}

void worker_join(worker *self) {
    worker_close(self);
    pthread_join(self->thread, NULL);
    pthread_mutex_destroy(&self->lock);
    free(self->filling.bytes);
    free(self->emptying.bytes);
    free(self);
}

void worker_abandon(worker *self) {
    self->abandoned = true;
    pthread_detach(self->thread);
}
