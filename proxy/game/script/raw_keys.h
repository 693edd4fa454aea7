/* The keys that are held, as the `raw` object of a script or a trace gives them. */
#pragma once

#include "physics/motion/motion.h"
#include "proxy/support/files/json_members.h"

/* Refuses a member that it does not know. */
bool raw_keys_read(const cJSON *raw, motion_raw *keys, failure *why);

/* The `style` of any object, if it has one. */
bool raw_keys_read_style(const cJSON *object, motion_command *style, failure *why);
