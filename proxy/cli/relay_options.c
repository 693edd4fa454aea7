#include "proxy/cli/relay_options.h"

#include "proxy/support/base/number.h"
#include "proxy/support/os/address.h"
#include "proxy/support/os/clock.h"

enum { LONGEST_DELAY_MILLISECONDS = 60000 };

const option relay_address_options[] = {
    {"server", "HOST:PORT", "the game server's login port; the next port is used too", 0},
    {"listen", "ADDR:PORT", "where clients connect (127.0.0.1:9100); port 0 picks a free pair", 0},
    {"allow", "CIDR", "who may connect; needed to listen beyond loopback; may be repeated", 0},
    {0},
};

const option relay_link_options[] = {
    {"delay", "MS", "hold every datagram, each way, for this many milliseconds", 0},
    {"jitter", "MS", "vary the delay by up to this many milliseconds, which can reorder", 0},
    {"loss", "PERCENT", "lose this percentage of the datagrams, each way", 0},
    {"seed", "N", "make the same choices of loss and jitter on every run", 0},
    {0},
};

typedef struct unit {
    const char *suffix; /* NULL ends a table */
    double worth;
} unit;

static const unit MILLISECONDS[] = {{"ms", 1}, {"s", 1000}, {"", 1}, {0}};
static const unit PERCENT[] = {{"%", 1}, {"", 1}, {0}};

/* A number from 0 to `most` in the table's first unit, which is what a bare number is in. */
static bool read_amount(const arguments *given, const char *name, const unit *units, int most,
                        double *amount, failure *why) {
    const char *word = arguments_text(given, name, "0");
    size_t length = strspn(word, "0123456789.");
    char digits[32];
    snprintf(digits, sizeof digits, "%.*s", (int)length, word);
    for (const unit *each = units; each->suffix && length < sizeof digits; each++) {
        if (strcmp(word + length, each->suffix) == 0 && number_parse(digits, amount) &&
            (*amount *= each->worth) <= most) {
            return true;
        }
    }
    return fail(why, "--%s takes 0 to %d%s%s, not \"%s\"", name, most, units->suffix,
                strchr(word, ',') ? ", with a point for decimals" : "", word);
}

bool relay_options_read_link(const arguments *given, impairment_settings *link, failure *why) {
    double delay = 0;
    double jitter = 0;
    double loss = 0;
    long long seed = os_wall_microseconds();
    if (!read_amount(given, "delay", MILLISECONDS, LONGEST_DELAY_MILLISECONDS, &delay, why) ||
        !read_amount(given, "jitter", MILLISECONDS, LONGEST_DELAY_MILLISECONDS, &jitter, why) ||
        !read_amount(given, "loss", PERCENT, 100, &loss, why) ||
        !arguments_integer(given, "seed", 0, UINT32_MAX, &seed, why)) {
        return false;
    }
    *link = (impairment_settings){.delay = (int64_t)(delay * 1000),
                                  .jitter = (int64_t)(jitter * 1000),
                                  .loss = loss / 100,
                                  .seed = (uint64_t)seed};
    return true;
}

bool relay_options_read_address(const char *name, const char *word, uint16_t usual_port,
                                endpoint *where, failure *why) {
    char local[32];
    const char *port = word + (word[0] == ':');
    size_t digits = strspn(port, "0123456789");
    if (digits > 0 && digits <= 5 && port[digits] == '\0') {
        snprintf(local, sizeof local, "127.0.0.1:%.5s", port);
        word = local;
    }
    return os_address_parse(word, usual_port, where, why) || fail(why, "--%s: %s", name, why->text);
}

bool relay_options_read_allowed(const arguments *given, allow_list *allowed, failure *why) {
    const char *networks = NULL;
    for (size_t i = 0; (networks = arguments_nth(given, "allow", i)); i++) {
        if (!allow_list_add(allowed, networks, why)) {
            return fail(why, "--allow: %s", why->text);
        }
    }
    return true;
}

void relay_options_invite(const endpoint *listen) {
    endpoint_name name = endpoint_format(listen);
    if (os_address_is_any(listen)) {
        snprintf(name.text, sizeof name.text, "THIS-MACHINE:%u", listen->port);
    }
    notice("start the client with: acclient.exe -a ACCOUNT -v PASSWORD -h %s", name.text);
}

static bool read_addresses(const arguments *given, relay_settings *settings, failure *why) {
    const char *server = arguments_text(given, "server", NULL);
    if (!server) {
        return fail(why, "say where the game server is, as in --server 127.0.0.1:%d",
                    USUAL_SERVER_PORT);
    }
    return relay_options_read_allowed(given, &settings->allowed, why) &&
           relay_options_read_address("server", server, USUAL_SERVER_PORT, &settings->server,
                                      why) &&
           relay_options_read_address("listen", arguments_text(given, "listen", "127.0.0.1"),
                                      USUAL_LISTEN_PORT, &settings->listen, why);
}

relay *relay_options_open(const arguments *given, failure *why) {
    relay_settings settings = {0};
    if (!relay_options_read_link(given, &settings.link, why) ||
        !read_addresses(given, &settings, why)) {
        return NULL;
    }
    return relay_create(&settings, why);
}
