/* Layout text as words and signs, and a parser's place among them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct layout_source {
    const char *name;
    const char *text;
    size_t size;
} layout_source;

/* The first mistake in a set of layouts. */
typedef struct layout_error {
    const char *problem; /* NULL when there is none */
    const char *file;
    unsigned line;
    char near[48];
} layout_error;

/* Any other kind is a sign, and is its own character. */
enum { TOKEN_END = 0, TOKEN_WORD = 'w' };

typedef struct token {
    const char *text; /* a word's letters, or "" */
    uint32_t line;
    uint16_t source;
    char kind;
} token;

/* After a mistake it stays at its end, so callers only need to stop at TOKEN_END. */
typedef struct token_stream {
    const layout_source *sources;
    char *words; /* what every token's text points into */
    token *tokens;
    const token *next;
    const token *end;
    layout_error error;
} token_stream;

/* The caller frees `words` and `tokens`, even after a mistake. */
token_stream tokens_read(const layout_source *sources, size_t count);

/* Records a mistake at a token, unless there was one before. */
void tokens_fail(token_stream *stream, const token *at, const char *problem);

/* Goes on from another token, unless there was a mistake. */
void tokens_seek(token_stream *stream, const token *next);

/* Each takes the next token if it is the one given. */
bool tokens_accept(token_stream *stream, char sign);
bool tokens_accept_word(token_stream *stream, const char *word);

/* Each takes the next token, and fails if it is of another kind. */
void tokens_expect(token_stream *stream, char sign);
const char *tokens_word(token_stream *stream);
uint32_t tokens_number(token_stream *stream);

/* Whether a braced block has more in it. Takes its closing brace if not. */
bool tokens_in_block(token_stream *stream);

/* The token after the brace that closes `open`. */
const token *tokens_after_block(const token *open);

static inline bool token_is_number(const token *word) {
    return word->text[0] >= '0' && word->text[0] <= '9';
}
