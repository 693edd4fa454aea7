/* The input is an expression, or a list of columns. One that compiles is run on an event for each
 * of a few messages. */
#include "proxy/events/filter/filter.h"

#include <stdlib.h>

#include "protocol/codec/catalogue.h"
#include "proxy/show/table/columns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A field of each kind. Among the real layouts, looking for the key that a mistyped one meant would
 * take nearly all of the time. */
static const char LAYOUTS[] =
    "enum Command u32 { Ready WalkForward SideStepRight } flags State u32 { Static 2: Ethereal }"
    "group place { cell:cell x:f32 y:f64 z:i32 }"
    "action 0xF61C MoveToState movement {"
    "    motion:{ sidestep_command:Command actions:{ command:Command }[u8] }"
    "    position:place contact:bool }"
    "server 0xF745 CreateObject { object_id:id physics:{ state:State } name:str"
    "    title:wstr spare:bytes[4] stamp:u64 }";

static catalogue *compile_layouts(void) {
    layout_error error;
    catalogue *layouts =
        catalogue_compile(&(layout_source){"fuzz.layout", LAYOUTS, sizeof LAYOUTS - 1}, 1, &error);
    if (!layouts) {
        abort();
    }
    return layouts;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"MoveToState", "CreateObject", NULL};
    static catalogue *layouts;
    layouts = layouts ? layouts : compile_layouts();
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
