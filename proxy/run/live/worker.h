/* A thread with a bounded queue in front of it. Whoever offers it an item never waits and never
 * makes a system call: the worker comes by many times a second and takes all that has gathered. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each round takes a core for a moment, so rounds are as rare as a live view allows. */
enum { WORKER_ROUND_MICROSECONDS = 50000 };

/* For a thread that polls: it then wakes when the workers do. */
void worker_sleep_until_next_round(void);

/* The functions run on the worker's thread, and the last two may be NULL. */
typedef struct worker_job {
    void (*take)(void *context, const uint8_t *item, size_t size); /* aligned for any integer */
    /* Called each round, items or none, and as often during a long backlog. */
    void (*pause)(void *context);
    void (*finish)(void *context);
    void *context;
    size_t queue_bytes;   /* memory is used only as far as the queue fills */
    bool may_fall_behind; /* when other programs want the machine */
} worker_job;

typedef struct worker worker;

worker *worker_start(const worker_job *job);

/* Queues one item, made of a head and a body. False if it does not fit. Safe on any thread. */
bool worker_offer(worker *self, const void *head, size_t head_size, const void *body,
                  size_t body_size);

/* How many items did not fit. */
uint64_t worker_dropped(const worker *self);

/* A number that keeps changing unless the worker is stuck inside its job, or has finished. */
uint64_t worker_pulse(const worker *self);

/* No more will be offered. The worker takes what is queued, and finishes. */
void worker_close(worker *self);
bool worker_has_finished(const worker *self);

/* Closes the worker, waits for it and frees it. */
void worker_join(worker *self);

/* Leaves a stuck worker behind, to end with the process. It takes nothing more, but its job's
 * context must never be freed. */
void worker_abandon(worker *self);
