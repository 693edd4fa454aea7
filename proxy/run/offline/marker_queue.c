#include "proxy/run/offline/marker_queue.h"

#include <stdlib.h>

bool marker_queue_load(marker_queue *queue, const char *capture_path, failure *why) {
    char *path = markers_path(capture_path);
    bool loaded = !path || markers_load(path, &queue->list, why);
    free(path);
    return loaded;
}

void marker_queue_free(marker_queue *queue) {
    marker_list_free(&queue->list);
}

static int compare_markers(const void *first, const void *second) {
    const marker *a = first;
    const marker *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->t > b->t) - (a->t < b->t);
}

static void place(marker_queue *queue, int64_t origin) {
    marker_list *list = &queue->list;
    for (size_t i = 0; i < list->count; i++) {
        list->items[i].time = origin + marker_place(&list->items[i], origin);
        list->items[i].t = (int64_t)i; /* markers of one moment keep the file's order */
    }
    qsort(list->items, list->count, sizeof *list->items, compare_markers);
    queue->is_placed = true;
}

void marker_queue_feed(marker_queue *queue, pipeline *events, int64_t time) {
    if (!queue->is_placed && queue->list.count > 0) {
        place(queue, time);
    }
    const marker *items = queue->list.items;
    for (; queue->next < queue->list.count && items[queue->next].time < time; queue->next++) {
        pipeline_mark(events, items[queue->next].time, items[queue->next].note);
    }
}

void marker_queue_finish(marker_queue *queue, pipeline *events) {
    if (queue->is_placed) {
        marker_queue_feed(queue, events, INT64_MAX);
    }
}
