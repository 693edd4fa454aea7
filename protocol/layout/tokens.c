#include "protocol/layout/tokens.h"

#include <stdlib.h>
#include <string.h>

static bool is_word_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

/* Splits one source, ending each word with a NUL in place of whatever came after it. */
static token *split(char *text, size_t size, uint16_t source, token *out) {
    uint32_t line = 1;
    bool in_comment = false;
    for (size_t at = 0; at < size; at++) {
        if (!in_comment && is_word_letter(text[at])) {
            *out++ = (token){text + at, line, source, TOKEN_WORD};
            while (is_word_letter(text[at])) {
                at++;
            }
        }
        char letter = text[at];
        text[at] = '\0';
        in_comment = letter == '#' || (in_comment && letter != '\n');
        line += letter == '\n';
        if (!in_comment && (unsigned char)letter > ' ') {
            *out++ = (token){"", line, source, letter};
        }
    }
    return out;
}

token_stream tokens_read(const layout_source *sources, size_t count) {
    static const token nothing[2] = {{.text = ""}, {.text = ""}};
    size_t size = 1;
    for (size_t i = 0; i < count; i++) {
        size += sources[i].size + 1;
    }
    token_stream stream = {.sources = sources, .next = nothing, .end = nothing};
    stream.words = malloc(size);
    stream.tokens = malloc(size * sizeof(token) + sizeof nothing);
    if (!stream.words || !stream.tokens) {
        stream.error.problem = "out of memory";
        return stream;
    }
    char *text = stream.words;
    token *end = stream.tokens;
    for (size_t i = 0; i < count; i++) {
        memcpy(text, sources[i].text, sources[i].size);
        text[sources[i].size] = '\0';
        end = split(text, sources[i].size, (uint16_t)i, end);
        text += sources[i].size + 1;
    }
    memcpy(end, nothing, sizeof nothing); /* two, so that a parser may look one ahead */
    stream.next = stream.tokens;
    stream.end = end;
    return stream;
}

void tokens_fail(token_stream *stream, const token *at, const char *problem) {
    layout_error *error = &stream->error;
    if (!error->problem) {
        at -= at->kind == TOKEN_END && at > stream->tokens;
        *error = (layout_error){problem, stream->sources[at->source].name, at->line, {at->kind}};
        for (size_t i = 0; at->text[i] != '\0' && i + 1 < sizeof error->near; i++) {
            error->near[i] = at->text[i];
        }
    }
    stream->next = stream->end;
}

void tokens_seek(token_stream *stream, const token *next) {
    stream->next = stream->error.problem ? stream->end : next;
}

bool tokens_accept(token_stream *stream, char sign) {
    bool is_next = stream->next->kind == sign;
    stream->next += is_next;
    return is_next;
}

bool tokens_accept_word(token_stream *stream, const char *word) {
    const token *next = stream->next;
    /* A word before a colon names a field, even if it is also a keyword. */
    bool is_next = next->text[0] == word[0] && strcmp(next->text, word) == 0 && next[1].kind != ':';
    stream->next += is_next;
    return is_next;
}

void tokens_expect(token_stream *stream, char sign) {
    if (!tokens_accept(stream, sign)) {
        tokens_fail(stream, stream->next,
                    sign == TOKEN_WORD ? "expected a word" : "expected another sign");
    }
}

const char *tokens_word(token_stream *stream) {
    const char *text = stream->next->text;
    tokens_expect(stream, TOKEN_WORD);
    return text;
}

uint32_t tokens_number(token_stream *stream) {
    const token *word = stream->next;
    char *end = NULL;
    unsigned long long value = strtoull(tokens_word(stream), &end, 0);
    if (*end != '\0' || value > UINT32_MAX) {
        tokens_fail(stream, word, "expected a 32-bit number");
    }
    return (uint32_t)value;
}

bool tokens_in_block(token_stream *stream) {
    if (stream->next->kind == TOKEN_END) {
        tokens_fail(stream, stream->next, "a brace is never closed");
        return false;
    }
    return !tokens_accept(stream, '}');
}

const token *tokens_after_block(const token *open) {
    for (int depth = 0; open->kind != TOKEN_END; open++) {
        depth += (open->kind == '{') - (open->kind == '}');
        if (depth == 0) {
            return open + 1;
        }
    }
    return open;
}
