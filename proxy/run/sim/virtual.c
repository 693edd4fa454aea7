/* A simulation on a virtual clock: the link is the whole network, and time jumps to what is due. */
#include "proxy/run/sim/parties.h"
#include "proxy/support/os/address.h"

#define EPOCH INT64_C(1700000000000000) /* microseconds: 14 November 2023 */

enum { CLIENT_PORT = 50000, SERVER_PORT = 9000, LEAST_DELAY = 200 /* microseconds: a loopback */ };

static void to_server(void *context, const datagram *out) {
    parties_to_server(context, out);
}

static void to_client(void *context, const datagram *out) {
    parties_to_client(context, out);
}

bool simulation_run_virtual(simulation *self, failure *why) {
    /* With a delay, neither party is ever called from within its own call. */
    impairment_settings link = self->settings.link;
    link.delay = link.delay > LEAST_DELAY ? link.delay : LEAST_DELAY;
    if (self->link != NULL) {
        impairment_destroy(self->link);
    }
    self->link = impairment_create(&link);

    self->began = self->now = EPOCH;
    endpoint server = os_address_loopback(SERVER_PORT);
    parties_add_server(self, server, (datagram_sink){to_client, self});
    parties_add_client(self, os_address_loopback(CLIENT_PORT), server,
                       (datagram_sink){to_server, self});
    for (int64_t due = parties_run(self); !parties_are_done(self); due = parties_run(self)) {
        self->now = due;
    }
    return parties_verdict(self, why);
}
