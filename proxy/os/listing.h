/* Building an os_listing: the part of os_folder_list that is the same on every system. */
#ifndef PROXY_OS_LISTING_H
#define PROXY_OS_LISTING_H

#include "proxy/os/file.h"

/* Adds a copy of `name`, unless it is "." or "..". False when out of memory. */
bool os_listing_add(os_listing *listing, const char *name);

void os_listing_sort(os_listing *listing);

#endif
