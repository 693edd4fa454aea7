/* A folder of its own for each test. Name scratch_remove as the suite's .fini. */
#pragma once

/* The path of `name` in that folder, which is made on first use. Valid until the next call. */
const char *scratch_path(const char *name);

void scratch_remove(void);
