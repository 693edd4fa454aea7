/* The input is an expression, or a list of columns. One that compiles is run on an event for each
 * of a few messages. */
#include "proxy/filter/filter.h"

#include "proxy/view/table/columns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"MoveToState", "UpdateMotion", "CreateObject", NULL};
    static catalogue *layouts;
    layouts = layouts ? layouts : catalogue_create();
    text source = {0};
    text_add_bytes(&source, data, size);
    failure why;
    filter *compiled = filter_compile(text_string(&source), layouts, &why);
    columns *chosen = size % 4 ? NULL : columns_create(text_string(&source), layouts, &why);

    field_tree tree = {0};
    for (const char *const *name = names; *name && (compiled || chosen); name++) {
        message example = {.type = catalogue_find(layouts, *name), .name = *name};
        example.fields = catalogue_describe(layouts, example.type, &tree);
        event happened = event_of_lone_message(&example, DIRECTION_UNKNOWN);
        if (compiled) {
            filter_matches(compiled, &happened);
        }
        if (chosen) {
            columns_add_row(&source, chosen, &happened, ',');
            columns_add_json(&source, chosen, &happened);
        }
    }
    field_tree_free(&tree);
    columns_destroy(chosen);
    filter_destroy(compiled);
    text_free(&source);
    return 0;
}
