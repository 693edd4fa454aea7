/* The Dereth project's recordings, a line for each datagram:
 *
 *     {"t": 0.007451, "dir": "s2c", "pair": 1, "len": 52, "data": "0000..."}
 *
 * `pair` is 0 for the login port and 1 for the next. `convert` adds "session" to the lines of every
 * session but the first, to keep clients apart. A bad line costs only itself: the first is reported
 * once the rest have been read. */
#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "proxy/support/files/text_file.h"
#include "proxy/traffic/capture/container.h"

enum {
    CLIENT_PORT_COUNT = 10000, /* later sessions move on to the next loopback address */
    SESSION_LIMIT = 250 * CLIENT_PORT_COUNT,
};

/* The times that a pcap can hold. */
static const double SECONDS_LIMIT = 4294967295.0;

typedef struct jsonl_reader {
    text_file *lines;
    text_line line;
    text_file_status status; /* of `line` */
    failure read_problem;
    text payload;
    uint64_t bad_lines;
    failure first_bad_line;
    bool last_line_is_cut;
} jsonl_reader;

/* A failure of the stream ends the text, and is picked up from the stream afterwards. */
static ptrdiff_t read_text(void *context, uint8_t *bytes, size_t capacity, failure *why) {
    (void)why;
    return (ptrdiff_t)stream_read(context, bytes, capacity);
}

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static cJSON *parse_line(const text_line *line) {
    return cJSON_ParseWithLengthOpts(line->utf8, line->size + 1, NULL, true);
}

static void release(void *state) {
    jsonl_reader *reader = state;
    text_file_close(reader->lines);
    text_free(&reader->payload);
    free(reader);
}

/* Leaves `value` alone when the key is absent. */
static bool read_integer(const cJSON *object, const char *key, int least, int most, int *value,
                         failure *why) {
    const cJSON *item = member(object, key);
    if (!item) {
        return true;
    }
    double number = cJSON_GetNumberValue(item);
    if (!(number >= least && number <= most) || number != floor(number)) {
        return fail(why, "\"%s\" is not a whole number from %d to %d", key, least, most);
    }
    *value = (int)number;
    return true;
}

static bool read_time(const cJSON *object, datagram *next, failure *why) {
    double seconds = cJSON_GetNumberValue(member(object, "t"));
    if (!(fabs(seconds) <= SECONDS_LIMIT)) {
        return fail(why, "\"t\" is not a number of seconds, such as 1.25");
    }
    next->time = llround(seconds * MICROSECONDS_PER_SECOND);
    return true;
}

static bool read_endpoints(const cJSON *object, datagram *next, failure *why) {
    const char *way = cJSON_GetStringValue(member(object, "dir"));
    bool to_server = way && strcmp(way, "c2s") == 0;
    if (!to_server && !(way && strcmp(way, "s2c") == 0)) {
        return fail(why, "\"dir\" is neither \"c2s\" nor \"s2c\"");
    }
    int pair = 0;
    int session = 1;
    if (!read_integer(object, "pair", 0, 1, &pair, why) ||
        !read_integer(object, "session", 1, SESSION_LIMIT, &session, why)) {
        return false;
    }
    endpoint server = {{127, 0, 0, 1}, (uint16_t)(JSONL_SERVER_PORT + pair), 4};
    endpoint client = {{127, 0, 0, (uint8_t)(1 + (session - 1) / CLIENT_PORT_COUNT)},
                       (uint16_t)(JSONL_CLIENT_PORT + (session - 1) % CLIENT_PORT_COUNT),
                       4};
    next->source = to_server ? client : server;
    next->destination = to_server ? server : client;
    return true;
}

static bool read_payload(const cJSON *object, text *payload, datagram *next, failure *why) {
    const char *digits = cJSON_GetStringValue(member(object, "data"));
    if (!digits) {
        return fail(why, "\"data\" is missing, or is not a string");
    }
    payload->size = 0;
    size_t used = text_add_unhexed(payload, digits, strlen(digits));
    if (digits[used] != '\0') {
        return fail(why, "\"data\" is not pairs of hex digits, from its character %zu", used + 1);
    }
    if (payload->size > DATAGRAM_SIZE_LIMIT) {
        return fail(why, "\"data\" holds %zu bytes, more than a datagram can", payload->size);
    }
    int stated = (int)payload->size;
    int missing = 0;
    if (!read_integer(object, "len", 0, DATAGRAM_SIZE_LIMIT, &stated, why) ||
        !read_integer(object, "missing", 0, DATAGRAM_SIZE_LIMIT, &missing, why)) {
        return false;
    }
    next->missing = (size_t)missing;
    next->bytes = (const uint8_t *)text_string(payload);
    next->size = payload->size;
    return (size_t)stated == payload->size ||
           fail(why, "\"len\" is %d, but \"data\" holds %zu bytes", stated, payload->size);
}

static bool read_datagram(jsonl_reader *reader, datagram *next, failure *why) {
    cJSON *object = parse_line(&reader->line);
    reader->last_line_is_cut = !object && !reader->line.ended;
    bool good = cJSON_IsObject(object)
                    ? read_time(object, next, why) && read_endpoints(object, next, why) &&
                          read_payload(object, &reader->payload, next, why)
                    : fail(why, "it is not a whole JSON object");
    cJSON_Delete(object);
    return good;
}

static bool next_line(jsonl_reader *reader) {
    reader->status = text_file_next(reader->lines, &reader->line, &reader->read_problem);
    return reader->status == TEXT_FILE_LINE;
}

static capture_status finish(const capture *self, failure *why) {
    const jsonl_reader *reader = self->state;
    if (reader->status == TEXT_FILE_FAILED) {
        *why = reader->read_problem;
        return CAPTURE_FAILED;
    }
    if (reader->bad_lines > 0) {
        fail(why, "%s; bad lines were passed over, %" PRIu64 " in all", reader->first_bad_line.text,
             reader->bad_lines);
        return CAPTURE_FAILED;
    }
    return capture_ran_out(self, !reader->last_line_is_cut, why);
}

static capture_status next_datagram(capture *self, datagram *next, failure *why) {
    jsonl_reader *reader = self->state;
    if (!reader->lines) {
        reader->lines = text_file_from_source(self->name, (byte_source){read_text, self->bytes});
    }
    while (next_line(reader)) {
        failure cause;
        if (read_datagram(reader, next, &cause)) {
            next->packet = ++self->frames;
            self->shortened_frames += next->missing > 0;
            return CAPTURE_DATAGRAM;
        }
        if (reader->last_line_is_cut) {
            break;
        }
        self->frames++;
        if (reader->bad_lines++ == 0) {
            fail(&reader->first_bad_line, "%s, line %zu: %s", self->name, reader->line.number,
                 cause.text);
        }
    }
    return finish(self, why);
}

const capture_container jsonl_container = {sizeof(jsonl_reader), next_datagram, release};
