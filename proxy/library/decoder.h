/* What a decoder holds, for the files that read and write messages with it. */
#pragma once

#include "proxy/events/timeline/reporter.h"
#include "proxy/library/export.h"
#include "proxy/support/base/text.h"

struct acscope_decoder {
    catalogue *layouts;
    field_tree tree;
    reporter report;
    text line;    /* the last message read */
    text encoded; /* the last message written */
};
