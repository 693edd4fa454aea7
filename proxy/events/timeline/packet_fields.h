/* A datagram's headers as a field tree, with their byte offsets. */
#pragma once

#include "protocol/field.h"
#include "protocol/transport/packet.h"

/* Adds the 20-byte header's fields to the record that is open. */
void packet_fields_add_header(field_tree *tree, const packet *parsed);

/* Adds one optional header's fields likewise. A login's password is left out unless
 * `keep_secrets`. */
void packet_fields_add_option(field_tree *tree, const packet *parsed, packet_flag flag,
                              bool keep_secrets);

/* Adds a record for each optional header that is present, then the list of fragments. */
void packet_fields_add_body(field_tree *tree, const packet *parsed, bool keep_secrets);
