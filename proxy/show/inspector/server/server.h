/* The inspector's HTTP server, on a thread of its own. */
#pragma once

#include "proxy/show/inspector/model/page_model.h"

typedef struct page_server page_server;

/* `address` is ADDR:PORT, either part alone, or "". The address is loopback unless it is given; the
 * port is the usual one unless it is given or that is taken. */
page_server *page_server_start(page_model *model, const char *address, failure *why);

/* With the token, if one is needed. */
const char *page_server_url(const page_server *self);

/* Closes every connection. Accepts NULL. */
void page_server_stop(page_server *self);
