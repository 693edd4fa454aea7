/* The page as one file that needs no server. assets/sources/report_source.js reads it.
 *
 * A small manifest comes before the page's script, and everything else after it, in parts: each is
 * an element that holds deflated bytes as base64. So a large report shows its first rows while the
 * browser is still reading the rest, and a part is unpacked only when it is looked at.
 *
 *     index-0       for each row, three u32: session, track and listing
 *     track-ID      that track's records
 *     geometry-ID   that landblock's shapes
 *     three-0       three.js, if there is any geometry
 *     rows-N        the Nth chunk of rows, decoded
 *     key-KEY-N     that key's values in the Nth run of rows, for a filter
 *     vocabulary-0  the keys and names that a filter may use */
#pragma once

#include "proxy/show/inspector/model/page_model.h"

/* No events may arrive meanwhile. */
void report_write(page_model *model, byte_sink out);
