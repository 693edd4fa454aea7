#include "proxy/show/inspector/page/three.h"

#include "three_script.inc"

void three_add_script(text *out) {
    text_add(out, "/* three.js. Copyright (c) 2010-2019 three.js authors. MIT License. */\n");
    text_add_bytes(out, three_script[0].bytes, three_script[0].size);
}
