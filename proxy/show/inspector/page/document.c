#include "proxy/show/inspector/page/document.h"

#include "physics/constants.h"
#include "physics/math/position.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/base/number.h"

#include "page_assets.inc"

#define STYLES_GO_HERE "<!-- styles -->\n"
#define SCRIPTS_GO_HERE "<!-- scripts -->\n"

static bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* Adds every asset with that extension, in the order of make/page.mk. */
static void add_assets(text *out, const char *extension, void (*add)(text *, const char *)) {
    for (size_t index = 0; index < COUNT_OF(page_assets); index++) {
        if (strcmp(strrchr(page_assets[index].name, '.'), extension) == 0) {
            add(out, (const char *)page_assets[index].bytes);
        }
    }
}

/* A page on disk cannot import modules, so they become one: imports go, as every name is in scope
 * already. The sources keep their top-level names distinct. */
static void add_module(text *out, const char *source) {
    while (*source) {
        bool is_import = starts_with(source, "import ");
        size_t size = strcspn(source, is_import ? ";" : "\n");
        size_t skipped = starts_with(source, "export ") ? strlen("export ") : 0;
        if (!is_import) {
            text_add_bytes(out, source + skipped, size - skipped);
            text_add_char(out, '\n');
        }
        source += size + (source[size] != '\0');
    }
}

static void add_start_of(text *out, const char *html) {
    const char *styles = strstr(html, STYLES_GO_HERE);
    const char *body = styles + strlen(STYLES_GO_HERE);
    text_add_bytes(out, html, (size_t)(styles - html));
    text_add(out, "<style>\n");
    add_assets(out, ".css", text_add);
    text_add(out, "</style>\n");
    text_add_bytes(out, body, (size_t)(strstr(body, SCRIPTS_GO_HERE) - body));
}

static void add_constant(text *out, const char *name, float value) {
    text_printf(out, "const %s = ", name);
    text_add_f32(out, value);
    text_add(out, ";\n");
}

static void add_end_of(text *out, const char *html) {
    text_add(out, "<script type=\"module\" async>\n");
    add_constant(out, "GRAVITY_M_S2", PHYSICS_GRAVITY);
    add_constant(out, "LANDBLOCK_M", LANDBLOCK_SIZE);
    add_assets(out, ".js", add_module);
    text_add(out, "</script>\n");
    text_add(out, strstr(html, SCRIPTS_GO_HERE) + strlen(SCRIPTS_GO_HERE));
}

void document_add_start(text *out) {
    add_assets(out, ".html", add_start_of);
}

void document_add_end(text *out) {
    add_assets(out, ".html", add_end_of);
}

void document_add_last(text *out) {
    text_add(out, "<i id=\"whole\"></i>\n");
}
