#include "proxy/events/timeline/reporter.h"

#include <stdarg.h>

#include "protocol/transport/login.h"
#include "proxy/events/timeline/packet_fields.h"
#include "proxy/support/base/memory.h"

static void send(reporter *self, event_type type) {
    event happened = self->stamp;
    happened.type = type;
    happened.details = field_tree_finish(&self->tree);
    event_send(self->out, &happened);
}

field_tree *reporter_start_transport(reporter *self, const char *kind) {
    field_tree_start(&self->tree);
    field_add_text(&self->tree, "kind", kind);
    return &self->tree;
}

void reporter_send_transport(reporter *self) {
    send(self, EVENT_TRANSPORT);
}

field_tree *reporter_start_mistake(reporter *self, const char *mistake) {
    field_add_text(reporter_start_transport(self, "mistake"), "mistake", mistake);
    return &self->tree;
}

void reporter_send_options(reporter *self, const packet *parsed) {
    static const struct {
        packet_flag flag;
        const char *kind;
        const char *step;
    } news[] = {
        {PACKET_LOGIN_REQUEST, "handshake", "LoginRequest"},
        {PACKET_WORLD_LOGIN_REQUEST, "handshake", "WorldLoginRequest"},
        {PACKET_CONNECT_REQUEST, "handshake", "ConnectRequest"},
        {PACKET_CONNECT_RESPONSE, "handshake", "ConnectResponse"},
        {PACKET_SERVER_SWITCH, "server-switch", NULL},
        {PACKET_LOGON_SERVER_ADDRESS, "logon-server", NULL},
        {PACKET_REFERRAL, "referral", NULL},
        {PACKET_REQUEST_RETRANSMIT, "request-retransmit", NULL},
        {PACKET_REJECT_RETRANSMIT, "reject-retransmit", NULL},
        {PACKET_NET_ERROR, "net-error", NULL},
        {PACKET_NET_ERROR_DISCONNECT, "disconnect", NULL},
        {PACKET_DISCONNECT, "disconnect", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(news) && parsed->header.flags >= PACKET_SERVER_SWITCH; i++) {
        if (packet_option(parsed, news[i].flag).failed) {
            continue;
        }
        field_tree *details = reporter_start_transport(self, news[i].kind);
        if (news[i].step) {
            field_add_text(details, "step", news[i].step);
        }
        packet_fields_add_option(details, parsed, news[i].flag, self->keep_secrets);
        reporter_send_transport(self);
    }
}

field_tree *reporter_start_error(reporter *self, const char *cause) {
    field_tree_start(&self->tree);
    field_add_text(&self->tree, "cause", cause);
    return &self->tree;
}

void reporter_send_started_error(reporter *self) {
    send(self, EVENT_ERROR);
}

void reporter_send_error(reporter *self, const char *format, ...) {
    char cause[512];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    reporter_start_error(self, cause);
    send(self, EVENT_ERROR);
}

bool reporter_check_packet(reporter *self, const packet *parsed, packet_problem problem,
                           size_t size) {
    enum { SIZE_OFFSET = 16 };
    login_request login;
    if (problem != PACKET_OK) {
        reporter_send_error(self, "%s (byte %zu of %zu)", packet_problem_text(problem),
                            problem == PACKET_WRONG_SIZE ? SIZE_OFFSET : parsed->fragments_end,
                            size);
    } else if ((parsed->header.flags & PACKET_LOGIN_REQUEST) && !login_read(parsed, &login)) {
        reporter_send_error(self, "a text in the LoginRequest is longer than its datagram");
        return false;
    }
    return problem == PACKET_OK;
}

void reporter_send_message(reporter *self, const event *happened) {
    const message *decoded = happened->message;
    if (decoded->fields) {
        event_send(self->out, happened);
    }
    if (decoded->problem) {
        const char *place = decoded->problem_field;
        reporter_send_error(self, "%s (0x%04X), byte %zu of %zu%s%s: %s", decoded->name,
                            (unsigned)decoded->opcode, decoded->used, decoded->size,
                            place ? ", field " : "", place ? place : "", decoded->problem);
    }
}
