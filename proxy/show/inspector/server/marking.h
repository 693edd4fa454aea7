/* Markers that are set or removed on the page, and the files that keep them. */
#pragma once

#include "proxy/show/inspector/model/page_model.h"

/* Of `given`, these read the note, and `t` as a moment on the page's axis. Adding a marker that is
 * there already changes nothing. */
bool marking_add(page_model *model, marker given, failure *why);
bool marking_remove(page_model *model, marker given, failure *why);
