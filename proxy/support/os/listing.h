/* Building an os_listing: the part of os_folder_list that is the same on every system. */
#pragma once

#include "proxy/support/os/file.h"

/* Adds a copy of `name`, unless it is "." or "..". False when out of memory. */
bool os_listing_add(os_listing *listing, const char *name);

void os_listing_sort(os_listing *listing);
