#include "proxy/run/play/patch.h"

void patch_integer(uint8_t *bytes, const field *record, const char *path, uint32_t value) {
    const field *node = field_find(record, path);
    for (uint32_t i = 0; node && i < node->size && i < sizeof value; i++) {
        bytes[node->offset + i] = (uint8_t)(value >> (8 * i));
    }
}

void patch_position(uint8_t *bytes, const field *position, wire_position place) {
    static const char *const names[] = {"x", "y", "z", "qw", "qx", "qy", "qz"};
    const float parts[] = {place.x, place.y, place.z, place.qw, place.qx, place.qy, place.qz};
    patch_integer(bytes, position, "cell", place.cell);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        uint32_t bits;
        memcpy(&bits, &parts[i], sizeof bits);
        patch_integer(bytes, position, names[i], bits);
    }
}

void patch_ids(uint8_t *bytes, const message *decoded,
               uint32_t (*translate)(void *context, uint32_t id), void *context) {
    const field *root = decoded->fields;
    for (const field *node = root; node < root + root->span; node++) {
        bool is_recipient = decoded->envelope == ENVELOPE_EVENT && node == root + 1;
        if (((node->traits & FIELD_OBJECT) || is_recipient) && node->size == 4) {
            store_u32(bytes + node->offset, translate(context, (uint32_t)node->value.u));
        }
    }
}
