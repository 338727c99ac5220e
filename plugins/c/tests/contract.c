/* What zici.h promises, as a C program sees it. plugins/test runs it. */
#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "../zici.h"

/* Whether the terms, each followed by a space, are `expected`. Frees the tokens. */
static int has_terms(zici_tokens *tokens, const char *expected) {
    char joined[256] = "";
    for (size_t i = 0; i < tokens->count; i++) {
        zici_token token = tokens->tokens[i];
        strncat(joined, (const char *)tokens->terms + token.term_start,
                token.term_end - token.term_start);
        strcat(joined, " ");
    }
    zici_tokens_free(tokens);
    return strcmp(joined, expected) == 0;
}

static int failed(const void *result, const char *reason) {
    return result == NULL && strstr(zici_last_error(), reason) != NULL;
}

int main(void) {
    zici_analyzer *hybrid = zici_analyzer_new(NULL, 0);
    const char *text = "ＧＰＵ顯卡卡";
    assert(has_terms(zici_analyze(hybrid, ZICI_INDEX, text, 18), "gpu 显 显卡 卡 卡卡 卡 "));
    assert(has_terms(zici_analyze(hybrid, ZICI_QUERY, text, 18), "gpu 显 显卡 卡 卡卡 "));
    assert(has_terms(zici_analyze(hybrid, ZICI_PHRASE, text, 18), "gpu 显卡 卡卡 "));
    assert(has_terms(zici_analyze(hybrid, ZICI_TERM, text, 18), "gpu显卡卡 "));
    assert(has_terms(zici_analyze(hybrid, ZICI_INDEX, NULL, 0), ""));

    zici_tokens *tokens = zici_analyze(hybrid, ZICI_INDEX, "\xFF\xE4字", 5);
    assert(tokens->count == 1 && tokens->tokens[0].start == 2 && tokens->tokens[0].end == 5);
    zici_tokens_free(tokens);

    const uint16_t lone_surrogate_then_astral[] = {0xDC00, 0xD840, 0xDC00};
    tokens = zici_analyze_utf16(hybrid, ZICI_INDEX, lone_surrogate_then_astral, 3);
    assert(tokens->count == 1 && tokens->tokens[0].start == 1 && tokens->tokens[0].end == 3);
    assert(tokens->terms_length == 2 && !memcmp(tokens->terms, lone_surrogate_then_astral + 1, 4));

    assert(failed(zici_analyze(hybrid, 9, text, 18), "9 is not a mode"));
    assert(failed(zici_analyze(hybrid, ZICI_INDEX, NULL, 1), "NULL"));
    assert(failed(zici_analyze(NULL, ZICI_INDEX, text, 18), "the analyzer is NULL"));
    assert(failed(zici_analyzer_new((const char *[]){"jeiba"}, 1), "unknown analyzer"));
    assert(failed(zici_analyzer_new((const char *[]){"jieba", NULL}, 2), "NULL"));
    assert(failed(zici_analyzer_new((const char *[]){"\xFF"}, 1), "not UTF-8"));

    zici_analyzer_free(hybrid);
    assert(tokens->tokens[0].term_end == 2);
    zici_tokens_free(tokens);
    zici_tokens_free(NULL);
    zici_analyzer_free(NULL);
    return 0;
}
