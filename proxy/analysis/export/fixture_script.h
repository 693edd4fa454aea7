/* A fixture's poses, and its inputs as a script that `predict` plays. */
#pragma once

#include "proxy/analysis/diff/reading/trajectory.h"

/* Starts zeroed. */
typedef struct fixture_script {
    text poses;
    text inputs; /* the header first */
    size_t input_count;
} fixture_script;

/* `body` has been cut to the stretch, which begins at `from` seconds, and has a pose. */
void fixture_script_write(fixture_script *self, const trajectory *body, double from);
