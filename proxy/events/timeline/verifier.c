#include "proxy/events/timeline/verifier.h"

#include "protocol/transport/checksum.h"
#include "protocol/transport/checksum_slips.h"
#include "proxy/support/base/memory.h"

void verifier_start(verifier *self, uint32_t seed, uint32_t other_seed) {
    self->keys = self->keys ? self->keys : memory_new(1, sizeof *self->keys);
    keyring_init(self->keys, seed);
    self->seed = seed;
    self->other_seed = other_seed;
}

void verifier_pass_over(verifier *self) {
    if (self->keys) {
        keyring_pass_over(self->keys);
    }
}

static void add_parts(field_tree *details, const packet *parsed, uint32_t key) {
    checksum_parts parts = packet_checksum_parts(parsed);
    field_add_id(details, "sent", parsed->header.checksum);
    field_add_id(details, "expected", parts.header + (parts.payload ^ key));
    field_add_id(details, "header_hash", parts.header);
    field_add_id(details, "payload_hash", parts.payload);
    field_add_id(details, "key", key);
}

static bool has_fragments(const packet *parsed) {
    return parsed->header.flags & PACKET_FRAGMENTS;
}

/* Damage on the way is rare, so a first key that fails is the sender's doing whatever the cause. */
static void name_mistake(verifier *self, reporter *report, const packet *parsed, uint32_t key) {
    checksum_slip slip = checksum_find_slip(parsed, key, self->seed, self->other_seed);
    uint32_t flags = parsed->header.flags;
    if (!slip.name && (flags & PACKET_KEYED) && !self->has_verified_key[true] &&
        !self->has_verified_key[has_fragments(parsed)]) {
        slip =
            self->has_verified_key[false] || checksum_key_is_right(parsed, key)
                ? (checksum_slip){"payload-hash",
                                  "the key is right, so compare its hash with `payload_hash`"}
                : (checksum_slip){"checksum",
                                  "the payload is hashed wrongly, or the key is not ISAAC's next"};
    } else if (!slip.name && (flags & (PACKET_LOGIN_REQUEST | PACKET_CONNECT_REQUEST |
                                       PACKET_CONNECT_RESPONSE))) {
        slip = (checksum_slip){"checksum", "the payload or the header is hashed wrongly"};
    }
    if (slip.name) {
        self->has_named_mistake = true;
        field_tree *details = reporter_start_mistake(report, slip.name);
        field_add_text(details, "how", slip.how);
        field_add_integer(details, "sequence", parsed->header.sequence);
        add_parts(details, parsed, key);
        reporter_send_transport(report);
    }
}

static void report_bad(verifier *self, reporter *report, const packet *parsed, uint32_t key) {
    checksum_parts parts = packet_checksum_parts(parsed);
    char cause[256];
    snprintf(cause, sizeof cause,
             "the checksum of datagram %u is wrong, so its receiver drops it (--ignore-checksums "
             "decodes it): 0x%08X, not 0x%08X = header 0x%08X + (payload 0x%08X XOR key 0x%08X)",
             (unsigned)parsed->header.sequence, (unsigned)parsed->header.checksum,
             (unsigned)(parts.header + (parts.payload ^ key)), (unsigned)parts.header,
             (unsigned)parts.payload, (unsigned)key);
    add_parts(reporter_start_error(report, cause), parsed, key);
    reporter_send_started_error(report);
    if (!self->has_named_mistake) {
        name_mistake(self, report, parsed, key);
    }
}

checksum_verdict verifier_check(verifier *self, reporter *report, const packet *parsed) {
    bool is_keyed = parsed->header.flags & PACKET_KEYED;
    uint32_t sequence = parsed->header.sequence;
    checksum_verdict verdict = CHECKSUM_UNVERIFIED;
    if (!is_keyed) {
        verdict = packet_key(parsed) == 0 ? CHECKSUM_OK : CHECKSUM_BAD;
    } else if (self->keys) {
        verdict = keyring_check(self->keys, packet_key(parsed), sequence);
        self->has_verified_key[has_fragments(parsed)] |= verdict == CHECKSUM_OK;
    }
    if (verdict == CHECKSUM_BAD) {
        report_bad(self, report, parsed, is_keyed ? keyring_key_due(self->keys, sequence) : 0);
    }
    return verdict;
}
