/* Planted faults. Each is a change made to what a model puts out, named for the finding that it
 * should give. */
#pragma once

#include "proxy/analysis/findings/finding.h"
#include "proxy/game/wire/reading.h"

typedef struct planted_fault {
    bool is_planted;
    finding_kind kind;
    double from; /* seconds into play */
} planted_fault;

static inline bool fault_is_active(planted_fault fault, finding_kind kind, double seconds) {
    return fault.is_planted && fault.kind == kind && seconds >= fault.from;
}

/* Whether the server plants the fault of that name, and not the client. */
bool fault_is_servers(const char *name);

/* Each of these is false if the message is not to be sent at all. `home` is where play began. */
bool fault_spoil_report(planted_fault fault, double seconds, cell_id home, client_report *report);
bool fault_spoil_answer(planted_fault fault, double seconds, wire_message *answer);
