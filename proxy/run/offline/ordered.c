#include "proxy/run/offline/ordered.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "proxy/support/base/memory.h"

/* Tasks that may be finished and waiting while one long task holds the turn. */
enum { SPARE_SLOTS = 48 };

typedef struct task_list task_list;

struct ordered_task {
    task_list *owner;
    size_t number;
    spool waiting;
    uint64_t waiting_bytes;
    bool is_done; /* under the lock */
};

struct task_list {
    const ordered_settings *settings;
    ordered_task *slots; /* task n is in slot n % slot_count */
    size_t slot_count;
    atomic_uint_fast64_t spooled_bytes;
    atomic_bool abandoned;
    bool lost_output; /* these two belong to whoever has the turn */
    failure problem;

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    size_t started;
    atomic_size_t current; /* whose turn it is; changed under the lock */
    bool is_passing;       /* a thread is delivering for tasks that are done */
};

static void deliver(void *context, uint32_t channel, const uint8_t *bytes, size_t size) {
    task_list *self = context;
    const ordered_settings *settings = self->settings;
    if (!self->abandoned &&
        !settings->deliver(settings->context, channel, (const char *)bytes, size)) {
        self->abandoned = true;
    }
}

static void deliver_waiting(ordered_task *task) {
    task_list *self = task->owner;
    if (self->abandoned) {
        spool_free(&task->waiting);
    } else if (!spool_drain(&task->waiting, deliver, self, &self->problem)) {
        self->lost_output = true;
        self->abandoned = true;
    }
    self->spooled_bytes -= task->waiting_bytes;
    task->waiting_bytes = 0;
}

static bool put_by(ordered_task *task, uint32_t channel, const char *bytes, size_t size) {
    failure unused; /* with no room to spool, the task simply waits for its turn */
    if (task->owner->spooled_bytes >> 20 >= SPOOLED_MEBIBYTE_LIMIT ||
        !spool_add(&task->waiting, channel, bytes, size, &unused)) {
        return false;
    }
    task->waiting_bytes += size;
    task->owner->spooled_bytes += size;
    return true;
}

static void wait_for_turn(const ordered_task *task) {
    task_list *self = task->owner;
    pthread_mutex_lock(&self->lock);
    while (self->current != task->number) {
        pthread_cond_wait(&self->turn_passed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
}

void ordered_write(ordered_task *task, uint32_t channel, const char *bytes, size_t size) {
    if (task->owner->current == task->number || !put_by(task, channel, bytes, size)) {
        wait_for_turn(task);
        deliver_waiting(task);
        deliver(task->owner, channel, (const uint8_t *)bytes, size);
    }
}

bool ordered_is_abandoned(const ordered_task *task) {
    return atomic_load_explicit(&task->owner->abandoned, memory_order_relaxed);
}

static ordered_task *start_task(task_list *self) {
    ordered_task *task = NULL;
    pthread_mutex_lock(&self->lock);
    while (self->started - self->current == self->slot_count) {
        pthread_cond_wait(&self->turn_passed, &self->lock);
    }
    if (self->started < self->settings->task_count && !self->abandoned) {
        task = &self->slots[self->started % self->slot_count];
        *task = (ordered_task){.owner = self, .number = self->started++};
    }
    pthread_mutex_unlock(&self->lock);
    return task;
}

static ordered_task *current_if_done(task_list *self) {
    ordered_task *task = &self->slots[self->current % self->slot_count];
    return self->current < self->started && task->is_done ? task : NULL;
}

static void end_task(task_list *self, ordered_task *ended) {
    pthread_mutex_lock(&self->lock);
    ended->is_done = true;
    for (ordered_task *task; !self->is_passing && (task = current_if_done(self)) != NULL;) {
        self->is_passing = true;
        pthread_mutex_unlock(&self->lock);
        deliver_waiting(task);
        pthread_mutex_lock(&self->lock);
        self->is_passing = false;
        self->current++;
        pthread_cond_broadcast(&self->turn_passed);
    }
    pthread_mutex_unlock(&self->lock);
}

static void *work_through_tasks(void *context) {
    task_list *self = context;
    for (ordered_task *task; (task = start_task(self)) != NULL;) {
        self->settings->work(self->settings->context, task, task->number);
        end_task(self, task);
    }
    return NULL;
}

bool ordered_run(const ordered_settings *settings, failure *why) {
    task_list self = {.settings = settings, .slot_count = settings->threads + SPARE_SLOTS};
    self.slots = memory_new(self.slot_count, sizeof *self.slots);
    pthread_mutex_init(&self.lock, NULL);
    pthread_cond_init(&self.turn_passed, NULL);

    /* If the system refuses a thread, the others do its share. */
    pthread_t others[THREAD_LIMIT];
    size_t count = 0;
    while (count + 1 < settings->threads && count + 1 < settings->task_count &&
           pthread_create(&others[count], NULL, work_through_tasks, &self) == 0) {
        count++;
    }
    work_through_tasks(&self);
    while (count > 0) {
        pthread_join(others[--count], NULL);
    }

    pthread_cond_destroy(&self.turn_passed);
    pthread_mutex_destroy(&self.lock);
    free(self.slots);
    return !self.lost_output || fail(why, "%s", self.problem.text);
}
