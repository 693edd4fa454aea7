/* A progress bar on stderr, for any number of threads. Every function accepts NULL. */
#pragma once

#include "proxy/traffic/capture/source.h"

typedef struct progress_bar progress_bar;

/* NULL when stderr is not a terminal, or there is only a pipe to read. The bar for a single file
 * appears only if that takes a while. */
progress_bar *progress_create(const source_list *sources);
/* Takes the bar off the screen. */
void progress_destroy(progress_bar *self);

void progress_advance(progress_bar *self, uint64_t bytes, size_t files);

/* Put these two around anything else that may reach the terminal. */
void progress_hide(progress_bar *self);
void progress_release(progress_bar *self);
