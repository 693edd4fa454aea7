/* Writes datagrams as a classic pcap that Wireshark and aclogview open. */
#pragma once

#include "proxy/base/datagram.h"

typedef struct recorder_settings {
    const char *path;
    bool force;
    uint64_t rotate_bytes; /* 0 for never */
    double rotate_seconds; /* 0 for never */
} recorder_settings;

typedef struct recorder recorder;

recorder *recorder_create(const recorder_settings *settings, failure *why);

/* Writes the bytes as they are: the caller redacts. */
void recorder_write(recorder *self, const datagram *seen);

/* Both return false once any write has failed. */
bool recorder_flush(recorder *self, failure *why);
bool recorder_close(recorder *self, failure *why);
