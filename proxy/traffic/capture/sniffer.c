#include "proxy/traffic/capture/sniffer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "protocol/transport/packet.h"
#include "proxy/support/base/digest.h"
#include "proxy/support/base/memory.h"
#include "proxy/support/os/clock.h"
#include "proxy/support/os/pcap_library.h"
#include "proxy/traffic/capture/frame.h"

enum {
    CAPTURE_BUFFER_BYTES = 32 << 20,
    /* How long the system may gather frames before it hands them over. */
    GATHER_MILLISECONDS = 50,
    IDLE_MICROSECONDS = 10000,
    FRAMES_PER_ROUND = 1024,
    FINAL_ROUNDS = 512, /* enough to empty the buffer, and no more under a flood */
    KNOWN_FLOWS = 4096,
};

struct sniffer {
    os_capture_library pcap;
    pcap_t *handle;
    char *device;
    uint32_t link;
    bool port_is_given;
    const tap *out;
    /* The hashes of flows known to be the game's. A newcomer takes the place of whichever is in its
     * slot, and that one is back with its next well-formed datagram. */
    uint64_t flows[KNOWN_FLOWS];
};

static uint64_t hash_of(const endpoint *where) {
    return digest_add(DIGEST_START, where, sizeof *where);
}

static bool is_the_games(sniffer *self, const datagram *seen) {
    uint64_t flow = hash_of(&seen->source) + hash_of(&seen->destination);
    uint64_t *slot = &self->flows[flow % KNOWN_FLOWS];
    packet parsed;
    if (*slot != flow && packet_parse(&parsed, seen->bytes, seen->size) == PACKET_OK &&
        parsed.header.flags != 0) {
        *slot = flow;
    }
    return *slot == flow;
}

static void on_frame(u_char *context, const struct pcap_pkthdr *header, const u_char *bytes) {
    sniffer *self = (sniffer *)context;
    datagram seen = {0};
    if (frame_parse(self->link, bytes, header->caplen, &seen) != FRAME_OTHER &&
        (self->port_is_given || is_the_games(self, &seen))) {
        seen.time = (int64_t)header->ts.tv_sec * MICROSECONDS_PER_SECOND + header->ts.tv_usec;
        self->out->accept(self->out->context, &seen);
    }
}

/* Returns how many there were, or a negative number on failure. */
static int take_frames(sniffer *self) {
    return self->pcap.dispatch(self->handle, FRAMES_PER_ROUND, on_frame, (u_char *)self);
}

static void take_the_rest(sniffer *self) {
    os_sleep_microseconds(3 * GATHER_MILLISECONDS * 1000); /* the last are still being gathered */
    for (int round = 0; round < FINAL_ROUNDS && take_frames(self) > 0; round++) {
    }
}

static unsigned missed_frames(sniffer *self) {
    /* Npcap's struct is longer than libpcap's. */
    struct pcap_stat counts[2] = {0};
    return self->pcap.stats(self->handle, counts) == 0 ? counts[0].ps_drop : 0;
}

static bool run(void *context, const tap *out, failure *why) {
    sniffer *self = context;
    self->out = out;
    for (bool told = false; out->wants_more(out->context);) {
        int count = take_frames(self);
        if (count < 0) {
            return fail(why, "the capture on %s has ended: %s", self->device,
                        self->pcap.geterr(self->handle));
        }
        if (count == 0) {
            os_sleep_microseconds(IDLE_MICROSECONDS);
        } else if (!told && missed_frames(self) > 0) {
            told = true;
            tap_tell(out, "frames come faster than they can be read; --server-port narrows them");
        }
    }
    take_the_rest(self);
    unsigned missed = missed_frames(self);
    return missed == 0 || fail(why, "%u frames on %s were missed", missed, self->device);
}

live_source sniffer_source(sniffer *self) {
    return (live_source){run, self};
}

static bool activate(sniffer *self, failure *why) {
    const os_capture_library *pcap = &self->pcap;
    char cause[PCAP_ERRBUF_SIZE] = "";
    self->handle = pcap->create(self->device, cause);
    if (!self->handle) {
        return fail(why, "cannot watch %s: %s", self->device, cause);
    }
    pcap->set_buffer_size(self->handle, CAPTURE_BUFFER_BYTES);
    pcap->set_timeout(self->handle, GATHER_MILLISECONDS);
    int status = pcap->activate(self->handle);
    if (status == PCAP_ERROR_NO_SUCH_DEVICE) {
        return fail(why, "there is no interface %s; `acscope sniff --list` names them",
                    self->device);
    }
    if (status == PCAP_ERROR_PERM_DENIED) {
        return fail(why, "no permission to watch %s. %s", self->device, pcap->permission_advice);
    }
    if (status < 0 || pcap->setnonblock(self->handle, 1, cause) != 0) {
        return fail(why, "cannot watch %s: %s", self->device,
                    status < 0 ? pcap->geterr(self->handle) : cause);
    }
    self->link = (uint32_t)pcap->datalink(self->handle);
    return frame_link_is_known(self->link) ||
           fail(why, "%s has link type %" PRIu32 ", which is not supported", self->device,
                self->link);
}

static bool narrow_to_udp(sniffer *self, uint16_t server_port, failure *why) {
    char udp[48] = "udp";
    if (server_port != 0) {
        snprintf(udp, sizeof udp, "udp portrange %u-%u", server_port,
                 server_port + (server_port < UINT16_MAX ? 1U : 0U));
    }
    char expression[128];
    snprintf(expression, sizeof expression, "%s or (vlan and %s)", udp, udp);
    struct bpf_program program;
    bool set =
        self->pcap.compile(self->handle, &program, self->link == LINK_ETHERNET ? expression : udp,
                           1, PCAP_NETMASK_UNKNOWN) == 0;
    if (set) {
        set = self->pcap.setfilter(self->handle, &program) == 0;
        self->pcap.freecode(&program);
    }
    return set || fail(why, "cannot watch %s: %s", self->device, self->pcap.geterr(self->handle));
}

sniffer *sniffer_create(const char *device, uint16_t server_port, failure *why) {
    os_capture_library pcap;
    if (!os_capture_library_load(&pcap, why)) {
        return NULL;
    }
    sniffer *self = memory_new(1, sizeof *self);
    self->pcap = pcap;
    self->device = memory_copy_string(device ? device : pcap.usual_interface);
    self->port_is_given = server_port != 0;
    if (!activate(self, why) || !narrow_to_udp(self, server_port, why)) {
        sniffer_destroy(self);
        return NULL;
    }
    return self;
}

void sniffer_destroy(sniffer *self) {
    if (!self) {
        return;
    }
    if (self->handle) {
        self->pcap.close(self->handle);
    }
    free(self->device);
    free(self);
}

const char *sniffer_interface(const sniffer *self) {
    return self->device;
}

bool sniffer_list_interfaces(void (*each)(void *context, const char *name, const char *description),
                             void *context, failure *why) {
    os_capture_library pcap;
    if (!os_capture_library_load(&pcap, why)) {
        return false;
    }
    char cause[PCAP_ERRBUF_SIZE] = "";
    pcap_if_t *first = NULL;
    if (pcap.findalldevs(&first, cause) != 0) {
        return fail(why, "cannot list the interfaces: %s", cause);
    }
    for (const pcap_if_t *at = first; at; at = at->next) {
        each(context, at->name, at->description ? at->description : "");
    }
    pcap.freealldevs(first);
    return true;
}
