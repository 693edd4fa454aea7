#include "proxy/run/sim/lobby.h"

#include "proxy/run/sim/messages.h"
#include "proxy/support/base/field_text.h"
#include "proxy/support/base/unicode.h"

static bool is_same_name(const char *a, const char *b) {
    a += *a == '+';
    b += *b == '+';
    while (*a != '\0' && ascii_lower((uint8_t)*a) == ascii_lower((uint8_t)*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

bool lobby_choose(const message *list, const char *name, lobby_choice *chosen, failure *why) {
    const field *account = field_find(list->fields, "account");
    snprintf(chosen->account, sizeof chosen->account, "%.*s", (int)account->length,
             (const char *)account->value.bytes);
    chosen->character = 0;
    text names = {0};
    const field *characters = field_find(list->fields, "characters");
    FIELD_EACH (each, characters) {
        text_add(&names, names.size > 0 ? ", " : "");
        size_t start = names.size;
        text_add_field(&names, field_find(each, "name"));
        bool is_wanted = name ? is_same_name(text_string(&names) + start, name)
                              : field_integer(field_find(each, "seconds_until_deletion"), 0) == 0;
        if (is_wanted && chosen->character == 0) {
            chosen->character = (uint32_t)field_integer(field_find(each, "character_id"), 0);
        }
    }
    if (chosen->character == 0 && name && names.size > 0) {
        fail(why, "has no character named %s on this account, only %s", name, text_string(&names));
    } else if (chosen->character == 0) {
        fail(why, "has no character on this account");
    }
    text_free(&names);
    return chosen->character != 0;
}

bool lobby_is_refusal(const message *decoded, bool is_in_world, failure *why) {
    bool is_ban = messages_is_named(decoded, "AccountBanned");
    bool is_error = messages_is_named(decoded, "CharacterError");
    if (!is_ban && !is_error && !messages_is_named(decoded, "AccountBoot")) {
        return false;
    }
    text words = {0};
    if (is_ban) {
        text_printf(&words, "has banned the account, for another %u s",
                    (unsigned)field_integer(field_find(decoded->fields, "seconds"), 0));
    } else {
        text_add(&words, is_in_world ? "booted the player" : "refused the login");
    }
    const field *reason = field_find(decoded->fields, is_error ? "error" : "reason");
    if (reason && (is_error || reason->length > 0)) {
        text_add(&words, !is_error && reason->value.bytes[0] == ' ' ? "" : ": ");
        text_add_field(&words, reason);
    }
    fail(why, "%s", text_string(&words));
    text_free(&words);
    return true;
}
