/* A rule, a NUL, and a message to apply it to. What it writes must decode as the same message. */
#include <stdlib.h>

#include "proxy/events/rewrite/rewriter.h"
#include "proxy/support/base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const catalogue *layouts;
    layouts = layouts ? layouts : catalogue_create();
    const uint8_t *end = size > 0 ? memchr(data, 0, size) : NULL;
    rule_list *rules = memory_new(1, sizeof *rules);
    rules->layouts = layouts;
    failure why;
    if (end && rule_list_add(rules, (const char *)data, &why)) {
        field_tree tree = {0};
        message before = message_decode(layouts, end + 1, size - (size_t)(end + 1 - data),
                                        DIRECTION_UNKNOWN, MESSAGE_ON_WIRE, &tree);
        event happened = event_of_lone_message(&before, DIRECTION_UNKNOWN);
        rewriter editing = {.rules = rules};
        if (rewriter_apply(&editing, &happened) == REWRITE_CHANGED) {
            message after = message_check(layouts, (const uint8_t *)editing.bytes.bytes,
                                          editing.bytes.size, happened.direction);
            if (after.problem || after.opcode != before.opcode) {
                abort();
            }
        }
        rewriter_free(&editing);
        field_tree_free(&tree);
    }
    rule_list_free(rules);
    free(rules);
    return 0;
}
