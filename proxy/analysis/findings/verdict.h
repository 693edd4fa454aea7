/* What a comparison comes to: each cause once, with its count, and what was and was not checked. */
#pragma once

#include "proxy/analysis/findings/finding.h"
#include "proxy/events/timeline/event.h"
#include "proxy/support/base/id_map.h"

/* What can be checked. verdict.c gives each a name, and says what one of them is. */
typedef enum verdict_topic {
    CHECK_CONNECTION,
    CHECK_RAW_STATE,
    CHECK_STAMPS,
    CHECK_ORDER,
    CHECK_CONTACT,
    CHECK_CELL,
    CHECK_CADENCE,
    CHECK_JUMP,
    CHECK_WALK_TO,
    CHECK_PATH,
    CHECK_FLIGHT,
    CHECK_MOTION_RELAY,
    CHECK_POSITION_ECHO,
    CHECK_JUMP_RELAY,
    CHECK_SERVER_SEQUENCES,
    CHECK_OTHER_CLIENT,
    CHECK_COUNT,
} verdict_topic;

/* Past the first limit, new causes are counted with an earlier one of their kind. */
enum { VERDICT_MOST_CAUSES = 1000, VERDICT_MOST_REASONS = 32, VERDICT_MOST_REMARKS = 1000 };

/* The strings are those of its first occurrence, and may be empty. */
typedef struct verdict_cause {
    uint64_t key;
    finding_kind kind;
    finding_severity severity;
    finding_party blame;
    uint64_t count, files;
    size_t capture; /* the number of the first that has it */
    int64_t t;      /* microseconds */
    uint32_t session, object;
    uint64_t packet;
    char *file, *summary, *mismatch, *teleloc;
    char *members; /* its keys in the timeline, as JSON */
} verdict_cause;

typedef struct verdict_reason {
    const char *clause;
    uint64_t count;
} verdict_reason;

typedef struct verdict_check {
    uint64_t checked, unchecked;
    verdict_reason reasons[VERDICT_MOST_REASONS]; /* the commonest first */
    size_t reason_count;
} verdict_check;

/* Something that the reader needs in order to weigh the verdict, such as how noisy the link was. */
typedef struct verdict_remark {
    uint32_t session;
    const char *topic;
    char *sentence;
} verdict_remark;

/* Starts zeroed. */
typedef struct verdict {
    verdict_cause *causes; /* worst first */
    size_t cause_count, cause_capacity;
    verdict_check checks[CHECK_COUNT];
    verdict_remark *remarks;
    size_t remark_count, remark_capacity;
} verdict;

/* "raw-state" and so on, and what is counted under it: "MoveToStates". */
const char *verdict_topic_name(verdict_topic topic);
const char *verdict_topic_unit(verdict_topic topic);

/* Counts an occurrence. `line` is its event. */
void verdict_add_finding(verdict *self, const finding *found, const event *line);

/* Counts `count` things as checked or, given a constant `clause` that says why, as not. */
void verdict_add_checks(verdict *self, verdict_topic topic, const char *clause, uint64_t count);

/* Replaces what was said of that constant `topic` in that session. */
void verdict_set_remark(verdict *self, uint32_t session, const char *topic, const char *sentence);

/* Adds the causes and checks of the capture with that number. The order of calls does not matter.
 */
void verdict_merge(verdict *self, const verdict *other, size_t capture);

/* Occurrences. */
uint64_t verdict_count(const verdict *self, finding_kind kind, finding_severity severity);

/* Whether anything was checked at all, or anything about movement. */
bool verdict_has_checked(const verdict *self, bool movement);

void verdict_free(verdict *self);
