/* Every key that an event can have, and the names that its values can take. */
#pragma once

#include "protocol/codec/message.h"
#include "proxy/support/base/text.h"

/* `example` has the kind of a value that the key can stand for. Its `names`, when it is an enum,
 * are all the names that such a value takes. Both arguments last only for the call. */
typedef void vocabulary_visitor(void *context, const char *key, const field *example);

/* The keys of any event, then those of lines that are not messages. */
void vocabulary_each_general_key(const catalogue *layouts, vocabulary_visitor *visit,
                                 void *context);

/* One message's fields, as the layout names them. */
void vocabulary_each_message_key(const catalogue *layouts, const message_type *type,
                                 vocabulary_visitor *visit, void *context);

/* All of the above, some more than once. A field whose name is taken by a key of every event
 * comes as `fields.NAME`. Any key under `evidence.` is valid too, and is not visited. */
void vocabulary_each_key(const catalogue *layouts, vocabulary_visitor *visit, void *context);

/* Fails, with the nearest name, when no event has this key. */
bool vocabulary_check_key(const catalogue *layouts, const char *key, failure *why);

/* Likewise when the key's value is never called `name`. */
bool vocabulary_check_name(const catalogue *layouts, const char *key, const char *name,
                           failure *why);

/* Compares as strcmp does, ignoring the case of A to Z. */
int compare_ignoring_case(const char *a, size_t a_size, const char *b, size_t b_size);
