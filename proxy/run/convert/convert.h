/* Makes one capture from others:
 *
 *     merge -> rewrite -> tracker -> cut by session -> scrub -> cut by time -> annotate -> recorder
 */
#pragma once

#include "proxy/events/rewrite/rules.h"
#include "proxy/game/gamedata/gamedata.h"
#include "proxy/traffic/capture/source.h"
#include "proxy/traffic/record/recorder.h"

typedef struct convert_settings {
    recorder_settings output;
    int64_t from; /* microseconds of `t` */
    int64_t to;   /* likewise; 0 for no end */
    uint32_t *sessions;
    size_t session_count; /* 0 for all */
    uint16_t server_port; /* 0 to work it out */
    gamedata *world;      /* for the findings of `annotate`, or NULL */
    rule_list rules;
    bool annotate;
    bool scrub;
    bool keep_secrets;
    bool quiet;
} convert_settings;

/* The output is made only when there is a datagram to put in it. If an input is damaged part-way,
 * what came before is written, and the result is false. */
bool convert(const source_list *sources, const convert_settings *settings, failure *why);
