/* zici's analyzers for C. Link libzici_c, from `cargo build --release -p zici-c`.
 *
 * A function that fails returns NULL, and zici_last_error says why. No panic reaches the caller.
 * Any number of threads may use one analyzer at once.
 */
#ifndef ZICI_H
#define ZICI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zici_analyzer zici_analyzer;

/* What the tokens are for. */
enum {
    ZICI_INDEX = 0,  /* a document: every token, and those that overlap share a position */
    ZICI_QUERY = 1,  /* a ranked query: each term once, at a position of its own */
    ZICI_PHRASE = 2, /* a phrase: the fewest tokens that a document must have, at these distances */
    ZICI_TERM = 3    /* a prefix or a wildcard: the whole text as one folded term */
};

/* Ranges count the units that the text was given in: bytes, or UTF-16 code units. From one token to
 * the next, neither start nor position decreases. */
typedef struct zici_token {
    uint32_t term_start, term_end; /* the term, in zici_tokens.terms */
    uint32_t start, end;           /* the characters as written, in the text */
    uint32_t position;
} zici_token;

typedef struct zici_tokens {
    const zici_token *tokens;
    size_t count;
    const void *terms; /* in the text's encoding, end to end, with no NUL between */
    size_t terms_length;
} zici_tokens;

/* The UTF-8 arguments are an analyzer's name or TOML file (by default "hybrid"), then any of
 * "user_dict" FILE, "stop_words" LIST and "version" N. Equal arguments and files give equal tokens
 * in every release. */
zici_analyzer *zici_analyzer_new(const char *const *arguments, size_t count);

/* Takes NULL too. Tokens outlive their analyzer. */
void zici_analyzer_free(zici_analyzer *analyzer);

/* A text may have 2^27 units, and may be NULL if it has none. Invalid bytes and lone surrogates are
 * read as symbols, and move no offset. */
zici_tokens *zici_analyze(const zici_analyzer *analyzer, int mode, const char *text, size_t length);
zici_tokens *zici_analyze_utf16(const zici_analyzer *analyzer, int mode, const uint16_t *text,
                                size_t length);

/* Takes NULL too. */
void zici_tokens_free(zici_tokens *tokens);

/* Why this thread's latest failure happened, in UTF-8. It lasts until the thread's next failure. */
const char *zici_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
