/* The page as one HTML document, put together from the files in assets/. */
#pragma once

#include "proxy/support/base/text.h"

/* A report's manifest goes between the two halves, and its other parts follow them. */
void document_add_start(text *out);
void document_add_end(text *out);

/* Without this at its end, the page says that it was cut short. */
void document_add_last(text *out);
