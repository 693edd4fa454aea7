/* Turns a finished diff into events for the page.
 *
 * They come in order of time on A's clock, which is moved to begin at 0 if B, or a trace, needs
 * that. A is session 1 and B session 2. A recording gives its body's movement messages, and a trace
 * a sample for each `pose`, `motion` and jump. Differences and findings are findings of session 2.
 */
#pragma once

#include "proxy/analysis/diff/report/report.h"

void feed_page(diff_report *done, const diff_side sides[SIDE_COUNT], const catalogue *layouts,
               event_sink page);
