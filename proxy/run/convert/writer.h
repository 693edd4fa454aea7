/* Writes datagrams as a pcap, a pcapng or a JSONL recording. */
#pragma once

#include "proxy/run/convert/placed.h"
#include "proxy/traffic/capture/file_name.h"

typedef struct writer_settings {
    const char *path;
    capture_format format;
    bool force;
} writer_settings;

typedef struct capture_writer capture_writer;

capture_writer *writer_create(const writer_settings *settings, failure *why);
void writer_add(capture_writer *self, const placed_datagram *placed);

/* Both return false once any write has failed. */
bool writer_flush(capture_writer *self, failure *why);
bool writer_close(capture_writer *self, failure *why); /* accepts NULL */
