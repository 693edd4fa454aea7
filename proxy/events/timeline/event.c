#include "proxy/events/timeline/event.h"

const char *event_type_name(event_type type) {
    static const char *const names[EVENT_TYPE_COUNT] = {
        [EVENT_MESSAGE] = "message", [EVENT_TRANSPORT] = "transport", [EVENT_ERROR] = "error",
        [EVENT_SAMPLE] = "sample",   [EVENT_UNSCORED] = "unscored",   [EVENT_FINDING] = "finding",
        [EVENT_MARKER] = "marker",   [EVENT_REPEAT] = "repeat"};
    return names[type];
}

const char *envelope_name(envelope kind) {
    return kind == ENVELOPE_ACTION ? "GameAction" : kind == ENVELOPE_EVENT ? "GameEvent" : NULL;
}

event event_of_lone_message(const message *decoded, direction way) {
    bool type_tells = way == DIRECTION_UNKNOWN && decoded->type;
    return (event){.type = EVENT_MESSAGE,
                   .direction = type_tells ? decoded->type->direction : way,
                   .message = decoded};
}

bool event_detail_is(const event *happened, const char *key, const char *words) {
    const field *detail = field_find(happened->details, key);
    return detail && detail->kind == FIELD_UTF8 && detail->length == strlen(words) &&
           memcmp(detail->value.bytes, words, detail->length) == 0;
}

bool event_ends_session(const event *happened) {
    return happened->type == EVENT_TRANSPORT && happened->ends_login;
}
