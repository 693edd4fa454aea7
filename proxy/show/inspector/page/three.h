/* three.js, as Debian's libjs-three had it when this program was built. */
#pragma once

#include "proxy/support/base/text.h"

/* Adds a script that defines THREE. */
void three_add_script(text *out);
