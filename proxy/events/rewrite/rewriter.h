/* Applies the rules to one message after another. */
#pragma once

#include "proxy/events/rewrite/rules.h"
#include "proxy/events/rewrite/splicer.h"

/* Bytes by which a message may grow. Its datagram grows with it, and ACE reads 1,024 at most. */
enum { REWRITE_GROWTH_LIMIT = 512 };

/* Of the 10,000 that a markers file holds. The rest are left for the user's own. */
enum { REWRITE_MARKER_LIMIT = 9000 };

typedef enum rewrite_fate { REWRITE_KEPT, REWRITE_CHANGED, REWRITE_DROPPED } rewrite_fate;

/* Starts zeroed, but for `rules`. */
typedef struct rewriter {
    const rule_list *rules;
    text bytes; /* of the message that was last changed */
    /* What was last done and to what, or why a rule that matched could not be kept to; or empty. */
    text note;
    uint64_t changed, dropped, refused;
    bool has_matched[RULE_COUNT_LIMIT];

    field_tree edited, decoded;
    text written;
    text rooms[RULE_SETTING_LIMIT];
} rewriter;

/* Each rule sees the message as those before it left it. */
rewrite_fate rewriter_apply(rewriter *self, const event *happened);

/* Applies the rules, and gives the message to the splicer. True if there is a note. */
bool rewriter_splice(rewriter *self, splicer *into, const event *happened);

/* Lines that say how many were changed, and which rules matched nothing. */
void rewriter_add_summary(const rewriter *self, text *out);

void rewriter_free(rewriter *self);
