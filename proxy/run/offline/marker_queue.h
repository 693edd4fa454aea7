/* The markers kept beside a capture, each fed to the pipeline when its moment comes. */
#pragma once

#include "proxy/run/pipeline/pipeline.h"
#include "proxy/traffic/record/markers.h"

/* Starts zeroed. */
typedef struct marker_queue {
    marker_list list; /* in order of time, once the first datagram has fixed the origin */
    bool is_placed;
    size_t next;
} marker_queue;

/* A capture with no markers is no failure. After one, the readable markers are still queued. */
bool marker_queue_load(marker_queue *queue, const char *capture_path, failure *why);
void marker_queue_free(marker_queue *queue);

/* Feeds the markers that lie before a datagram's Unix `time`. Call it before each datagram. */
void marker_queue_feed(marker_queue *queue, pipeline *events, int64_t time);
/* Feeds those that lie after the last datagram. */
void marker_queue_finish(marker_queue *queue, pipeline *events);
