/* `world check`: reads every record that physics uses, and says which ones it could not. */
#pragma once

#include "proxy/game/gamedata/gamedata.h"

typedef enum check_trouble {
    CHECK_DAMAGED, /* it, or the directory, could not be read */
    CHECK_UNREAD,  /* it has bytes beyond the end of its layout */
    CHECK_MISSING, /* physics needs it, or another record names it, and it is not there */
} check_trouble;

typedef struct check_tally {
    uint64_t records;
    uint64_t bytes;
    uint64_t read; /* records read to their last byte */
} check_tally;

typedef struct check_totals {
    check_tally kinds[DAT_KIND_COUNT];
    uint64_t problems;
} check_totals;

typedef void check_listener(void *context, check_trouble trouble, const dat_error *error);

/* Tells `listen` of each problem once. */
check_totals gamedata_check(const dat_files *files, check_listener *listen, void *context);

/* "damaged", "unread" or "missing". */
const char *check_trouble_name(check_trouble trouble);
