/* Fills a served page with a long capture's messages, ahead of the comparison. */
#pragma once

#include "proxy/run/pipeline/pipeline.h"
#include "proxy/show/inspector/inspector.h"

/* Call before running the capture at `path` through a pipeline with these settings. Comparing and
 * printing take far longer than decoding, so a page that is being served first reads a long
 * capture's messages by itself; from that run it then takes only what the comparison adds. Does
 * nothing for a pipe, a folder, a short capture or a NULL inspector. */
void read_ahead(inspector *page, const char *path, const pipeline_settings *settings);
