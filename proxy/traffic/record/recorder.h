/* Writes datagrams to a capture file: by default a classic pcap, which aclogview opens too. */
#pragma once

#include "proxy/traffic/record/encoder.h"

typedef struct recorder_settings {
    const char *path;
    capture_format format;
    bool force;
    uint64_t rotate_bytes; /* of a part, before any compression; 0 for never */
    double rotate_seconds; /* of datagram time; 0 for never */
} recorder_settings;

typedef struct recorder recorder;

/* Finds out, without touching a file, what would stop the recording now or at any rotation. */
bool recorder_check(const recorder_settings *settings, failure *why);

recorder *recorder_create(const recorder_settings *settings, failure *why);

/* Writes the bytes as they are: the caller redacts. */
void recorder_write(recorder *self, const datagram *seen);
void recorder_write_labelled(recorder *self, const datagram *seen, const datagram_label *label);

/* Both return false once any write has failed. */
bool recorder_flush(recorder *self, failure *why);
bool recorder_close(recorder *self, failure *why); /* accepts NULL */

/* Closes and removes the file, for a command that could not start after all. Accepts NULL. */
void recorder_discard(recorder *self);

const char *recorder_path(const recorder *self);

/* How many datagrams are known to be in its files. */
uint64_t recorder_stored(const recorder *self);

/* How many files have been begun. */
unsigned recorder_parts(const recorder *self);

/* Part 1 of "play.pcap.zst" has that name, and part 2 is "play_00002.pcap.zst". */
void recorder_add_part_path(text *out, const char *path, unsigned part);

/* The path of the one part that `other` could be, by the number in its name. */
void recorder_add_likest_part_path(text *out, const char *path, const char *other);
