#include "proxy/show/inspector/report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#include "proxy/show/inspector/model/page_json.h"
#include "proxy/show/inspector/model/row_reader.h"
#include "proxy/show/inspector/page/document.h"
#include "proxy/show/inspector/page/three.h"
#include "proxy/show/inspector/report/key_columns.h"
#include "proxy/support/base/json.h"
#include "proxy/support/base/memory.h"

enum {
    CHUNK_ROWS = 512, /* a few milliseconds' work for a browser */
    RUN_CHUNKS = 128, /* a filter takes so many at a time */
    NOT_LISTED = LISTED_BY_FILTER + 1,
    /* Samples would double a long report, so past this many they are plotted and not listed. */
    LISTED_SAMPLE_LIMIT = 100000,
    LANDBLOCK_LIMIT = 1024, /* a run across the whole world passes about 400 */
    LANDBLOCK_COUNT = 1 << 16,
    TIGHT_ROW_LIMIT = 100000, /* up to here, size matters more than the time to write */
};

typedef struct report {
    row_reader reader;
    page_vocabulary vocabulary;
    key_columns columns;
    uint32_t run; /* whose columns are being gathered */
    row_range range;
    bool lists_samples;
    byte_sink sink;
    text out;
    text part;
} report;

static void flush(report *self) {
    self->sink.write(self->sink.context, self->out.bytes, self->out.size);
    self->out.size = 0;
}

static void add_base64(text *out, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        size_t count = size - at < 3 ? size - at : 3;
        uint8_t group[3] = {0};
        memcpy(group, bytes + at, count);
        unsigned bits = (unsigned)(group[0] << 16 | group[1] << 8 | group[2]);
        char letters[4] = "====";
        for (size_t place = 0; place <= count; place++) {
            letters[place] = digits[bits >> (18 - 6 * place) & 0x3F];
        }
        text_add_bytes(out, letters, sizeof letters);
    }
}

/* Writes `content` as the part NAME-NUMBER, and empties it. */
static void write_part(report *self, const char *name, uint32_t number, text *content) {
    int level = self->range.end - self->range.first > TIGHT_ROW_LIMIT ? Z_BEST_SPEED
                                                                      : Z_DEFAULT_COMPRESSION;
    uLongf size = compressBound((uLong)content->size);
    uint8_t *packed = memory_resize(NULL, size, 1);
    if (compress2(packed, &size, (const Bytef *)text_string(content), (uLong)content->size,
                  level) == Z_OK) {
        text_printf(&self->out, "<script type=\"text/plain\" id=\"%s-%" PRIu32 "\">", name, number);
        add_base64(&self->out, packed, size);
        text_add(&self->out, "</script>\n");
        flush(self);
    }
    free(packed);
    content->size = 0;
}

static const history_row *row_at(const report *self, uint32_t id) {
    return history_row_at(self->reader.model->rows, id);
}

static bool is_score(const history_row *row) {
    return (row->type == EVENT_SAMPLE || row->type == EVENT_UNSCORED) &&
           row->listing == LISTED_BY_FILTER;
}

static bool is_listed(const report *self, const history_row *row) {
    return self->lists_samples || !is_score(row);
}

static uint32_t chunk_count(const report *self) {
    return (uint32_t)(((uint64_t)self->range.end - self->range.first + CHUNK_ROWS - 1) /
                      CHUNK_ROWS);
}

static void write_opening(report *self) {
    page_model *model = self->reader.model;
    text *out = &self->out;
    document_add_start(out);
    text_add(out, "<script type=\"application/json\" id=\"report\">\n{");
    json_key(out, "progress");
    page_json_progress(model, false, out);
    json_key(out, "catalog");
    page_json_catalog(model, out);
    json_key(out, "findings");
    page_json_findings(model, 0, out);
    json_key(out, "checks");
    page_json_checks(model, out);
    json_key(out, "markers");
    page_json_markers(model, out);
    json_bool(out, "lists_samples", self->lists_samples);
    json_integer(out, "chunk_rows", CHUNK_ROWS);
    json_integer(out, "run_rows", (int64_t)RUN_CHUNKS * CHUNK_ROWS);
    json_open(out, "chunk_times", '[');
    row_range ordered = page_model_ordered(model, self->range);
    for (uint64_t id = ordered.first; id < ordered.end; id += CHUNK_ROWS) {
        json_seconds(out, NULL, row_at(self, (uint32_t)id)->at);
    }
    text_add(out, "]}\n</script>\n");
    document_add_end(out);
    flush(self);
}

static void write_index(report *self) {
    for (uint32_t id = self->range.first; id < self->range.end; id++) {
        const history_row *row = row_at(self, id);
        uint8_t entry[3 * sizeof(uint32_t)];
        byte_writer writer = write_into(entry, sizeof entry);
        write_u32(&writer, row->session);
        write_u32(&writer, row->track);
        write_u32(&writer, is_listed(self, row) ? row->listing : NOT_LISTED);
        text_add_bytes(&self->part, entry, sizeof entry);
    }
    write_part(self, "index", 0, &self->part);
}

/* Writes the landblocks that a track's records lie in, unless they have been `written`. */
static void write_geometry(report *self, const text *records, bool *written, size_t *count) {
    for (size_t at = 0; at < records->size && *count < LANDBLOCK_LIMIT; at += TRACK_RECORD_SIZE) {
        uint32_t cell = track_record_cell((const uint8_t *)records->bytes + at);
        uint16_t landblock = (uint16_t)(cell >> 16);
        if (cell && !written[landblock]) {
            written[landblock] = true;
            ++*count;
            map_geometry_json(self->reader.model->ground, landblock, &self->part);
            write_part(self, "geometry", landblock, &self->part);
        }
    }
}

static void write_tracks(report *self) {
    size_t count = self->reader.model->objects.entries.count + 1;
    text *tracks = memory_new(count, sizeof *tracks);
    bool *written = memory_new(LANDBLOCK_COUNT, sizeof *written);
    size_t landblocks = 0;
    for (uint32_t id = self->range.first; id < self->range.end; id++) {
        row_reader_add_records(&self->reader, id, &tracks[row_at(self, id)->track]);
    }
    for (uint32_t track = 0; track < count; track++) {
        if (self->reader.model->ground) {
            write_geometry(self, &tracks[track], written, &landblocks);
        }
        if (tracks[track].size > 0) {
            write_part(self, "track", track, &tracks[track]);
        }
        text_free(&tracks[track]);
    }
    free(written);
    free(tracks);
}

/* The distinct "spans" of one chunk's rows. */
typedef struct shape_list {
    dat_arena arena;
    byte_set seen;
    text json;
    text candidate;
} shape_list;

static size_t shape_of_row(report *self, shape_list *shapes) {
    size_t known = shapes->seen.count;
    text *spans = &shapes->candidate;
    spans->size = 0;
    row_reader_add_spans(&self->reader, spans);
    const byte_set_member *shape =
        byte_set_add(&shapes->seen, &shapes->arena, spans->bytes, spans->size);
    if (shapes->seen.count > known) {
        json_separate(&shapes->json);
        text_add_bytes(&shapes->json, spans->bytes, spans->size);
    }
    return shape ? shape->number : 0;
}

static void write_column(void *context, const char *key, text *json) {
    report *self = context;
    text name = {0};
    text_printf(&name, "key-%s", key);
    write_part(self, text_string(&name), self->run, json);
    text_free(&name);
}

static void write_chunk(report *self, uint32_t chunk) {
    text *out = &self->part;
    shape_list shapes = {0};
    uint32_t first = self->range.first + chunk * CHUNK_ROWS;
    text_add(out, "{\"rows\":[");
    for (uint32_t id = first; id < self->range.end && id - first < CHUNK_ROWS; id++) {
        if (is_listed(self, row_at(self, id))) {
            key_columns_add(&self->columns, (id - self->range.first) % (RUN_CHUNKS * CHUNK_ROWS),
                            row_reader_load(&self->reader, id));
            json_open(out, NULL, '{');
            row_reader_add_line(&self->reader, id, out);
            row_reader_add_detail(&self->reader, out);
            json_integer(out, "shape", (int64_t)shape_of_row(self, &shapes));
            text_add_char(out, '}');
        }
    }
    text_printf(out, "],\"shapes\":[%s]}", text_string(&shapes.json));
    write_part(self, "rows", chunk, out);
    byte_set_free(&shapes.seen);
    dat_arena_free(&shapes.arena);
    text_free(&shapes.json);
    text_free(&shapes.candidate);
    if ((chunk + 1) % RUN_CHUNKS == 0 || chunk + 1 >= chunk_count(self)) {
        key_columns_drain(&self->columns, write_column, self);
        self->run++;
    }
}

static size_t count_samples(const report *self) {
    size_t count = 0;
    for (uint32_t id = self->range.first; id < self->range.end; id++) {
        count += is_score(row_at(self, id));
    }
    return count;
}

void report_write(page_model *model, byte_sink out) {
    report self = {.reader.model = model, .range = history_pin(model->rows), .sink = out};
    self.columns.words = &self.vocabulary;
    self.lists_samples = count_samples(&self) <= LISTED_SAMPLE_LIMIT;
    write_opening(&self);
    write_index(&self);
    write_chunk(&self, 0); /* what the page opens on */
    write_tracks(&self);
    if (model->ground) {
        three_add_script(&self.part);
        write_part(&self, "three", 0, &self.part);
    }
    for (uint32_t chunk = 1; chunk < chunk_count(&self); chunk++) {
        write_chunk(&self, chunk);
    }
    page_vocabulary_json(&self.vocabulary, model->layouts, &self.part);
    write_part(&self, "vocabulary", 0, &self.part);
    document_add_last(&self.out);
    flush(&self);
    history_unpin(model->rows);

    page_vocabulary_free(&self.vocabulary);
    row_reader_free(&self.reader);
    text_free(&self.part);
    text_free(&self.out);
}
