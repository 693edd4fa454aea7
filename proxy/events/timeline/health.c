#include "proxy/events/timeline/health.h"

void health_add(health *sum, const health *more) {
    sum->datagrams += more->datagrams;
    sum->bytes += more->bytes;
    sum->messages += more->messages;
    sum->decoded += more->decoded;
    sum->errors += more->errors;
    sum->verified += more->verified;
    sum->unverified += more->unverified;
    sum->bad_checksums += more->bad_checksums;
    sum->retransmissions += more->retransmissions;
    sum->duplicates += more->duplicates;
    sum->gaps += more->gaps;
    sum->lost += more->lost;
    sum->incomplete += more->incomplete;
}
