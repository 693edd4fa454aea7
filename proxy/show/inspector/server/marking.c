#include "proxy/show/inspector/server/marking.h"

#include <stdlib.h>

/* A marker as the page has it, and as its file does. */
typedef struct filed_marker {
    marker shown;
    marker line;
    char *path; /* for free(); NULL when no file keeps it */
} filed_marker;

static const page_capture *capture_at(const page_model *model, int64_t at) {
    size_t count = model->capture_count;
    while (count > 1 && model->captures[count - 1].start > at) {
        count--;
    }
    return count > 0 ? &model->captures[count - 1] : NULL;
}

static size_t part_at(const page_model *model, int64_t time) {
    size_t count = model->recording_count;
    while (count > 1 && model->recordings[count - 1].time > time) {
        count--;
    }
    return count - 1;
}

/* Needs the lock. A marker without a `time` is given one, if any datagram has come. */
static filed_marker file_marker(const page_model *model, marker shown) {
    const page_capture *capture = capture_at(model, shown.t);
    int64_t t = shown.t - (capture ? capture->start : 0);
    if (capture && shown.time == MARKER_NO_TIME) {
        shown.time = capture->origin + t;
    }
    filed_marker filed = {shown, {shown.time, t, shown.note}, NULL};
    if (model->scrub) {
        return filed;
    }
    if (capture && capture->file) {
        filed.path = markers_path(capture->file);
    } else if (model->recording_count > 0) {
        const page_recording *part = &model->recordings[part_at(model, shown.time)];
        filed.line.t = part->time ? shown.time - part->time : t;
        filed.path = markers_path(part->path);
    }
    return filed;
}

static bool show(page_model *model, marker shown, failure *why) {
    pthread_mutex_lock(&model->lock);
    bool is_added = marker_list_add(&model->markers, shown, why);
    model->marker_revision += is_added;
    if (is_added && model->marker_relay.accept && shown.time != MARKER_NO_TIME) {
        model->marker_relay.accept(model->marker_relay.context, shown.time, shown.note);
    }
    pthread_mutex_unlock(&model->lock);
    return is_added;
}

bool marking_add(page_model *model, marker given, failure *why) {
    pthread_mutex_lock(&model->lock);
    filed_marker filed = file_marker(model, (marker){MARKER_NO_TIME, given.t, given.note});
    bool is_there = marker_list_find(&model->markers, filed.shown) != NULL;
    pthread_mutex_unlock(&model->lock);
    bool is_added = is_there || ((!filed.path || markers_append(filed.path, filed.line, why)) &&
                                 show(model, filed.shown, why));
    free(filed.path);
    return is_added;
}

static marker *find_shown(const page_model *model, marker given) {
    for (size_t index = 0; index < model->markers.count; index++) {
        marker *each = &model->markers.items[index];
        if (each->t == given.t && strcmp(each->note, given.note) == 0) {
            return each;
        }
    }
    return NULL;
}

bool marking_remove(page_model *model, marker given, failure *why) {
    pthread_mutex_lock(&model->lock);
    const marker *shown = find_shown(model, given);
    given.time = shown ? shown->time : MARKER_NO_TIME;
    filed_marker filed = file_marker(model, given);
    pthread_mutex_unlock(&model->lock);
    bool is_removed = shown ? !filed.path || markers_remove(filed.path, filed.line, why)
                            : fail(why, "there is no such marker");
    free(filed.path);
    if (is_removed) {
        pthread_mutex_lock(&model->lock);
        marker_list_remove(&model->markers, find_shown(model, given));
        model->marker_revision++;
        pthread_mutex_unlock(&model->lock);
    }
    return is_removed;
}
