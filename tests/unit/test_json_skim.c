/* The skimmer against the parser. */
#include "stream/json_parser.h"
#include "stream/json_skim.h"
#include "support.h"

#define VALUES "[0,-1.5e+3,true,false,null,{},[],{\"k\":\"a long \\\"text\\\"\\n\\u0026\\u007A\\/é\"}]"

static const char *const wanted[] = {"kept", "n", ""};

static struct json_sieve make_sieve(void)
{
    struct json_sieve sieve = {0};

    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        json_sieve_add(&sieve, wanted[i], strlen(wanted[i]));
    return sieve;
}

/* Blocks lie in the order of the text, so one pass meets all that a value holds. */
static void describe(text_buffer *out, const struct json *value)
{
    for (const char *at = (const char *)value; at < (const char *)value + value->size;) {
        const struct json *block = (const void *)at;
        bool is_scalar = block->kind < JSON_LIST;

        text_addf(out, "%s:%d,%u,%u,%s ", block->key, block->kind, block->length, block->size,
                  is_scalar ? block->key + block->key_length + 1 : "");
        at = is_scalar ? at + block->size : block->key + json_aligned((size_t)block->key_length + 1);
    }
}

/* Returns whether it was skimmed. The copy has no byte to spare, so that a sanitizer sees any read past it.
 */
static bool check(struct json_document *document, const char *text, size_t length)
{
    struct json_sieve sieve = make_sieve();
    char *copy = memcpy(xcalloc(length, 1), text, length);
    text_buffer room = {0}, ours = {0}, theirs = {0};
    const struct json *skimmed = json_skim(copy, length, &sieve, &room);
    struct error err;

    if (skimmed) {
        require_ok(json_parse(document, copy, length, &err), &err);
        json_each_member (member, skimmed)
            describe(&ours, member);
        json_each_member (member, document->root)
            if (json_sieve_passes(&sieve, member->key, member->key_length))
                describe(&theirs, member);
        assert_string_equal(text_of(&ours), text_of(&theirs));
    }
    array_free(&room);
    array_free(&ours);
    array_free(&theirs);
    free(copy);
    return skimmed != NULL;
}

static void any_damage_is_judged_as_by_the_parser(void **state)
{
    static const char line[] =
        "{\"kept\":" VALUES ", \"other\" : " VALUES " ,\"n\":10,\"\":\"\",\"n\":\"x\"}";
    const size_t length = sizeof line - 1;
    struct json_document document = {0};
    char changed[sizeof line];

    if (!json_prepare(&(struct error){0}))
        skip();
    assert_true(check(&document, line, length));
    for (size_t at = 0; at < length; at++) {
        for (int byte = 0; byte <= UINT8_MAX; byte++) {
            memcpy(changed, line, sizeof line);
            changed[at] = (char)byte;
            check(&document, changed, length);
        }
        for (size_t rest = at + 1; rest < length; rest++) {
            memcpy(changed + at, line + rest, length - rest);
            check(&document, changed, at + length - rest);
        }
    }
    json_document_free(&document);
}

static void what_is_rare_is_left_to_the_parser(void **state)
{
    static const char *const lines[] = {
        "{\"kept\":\"\\u0000\"}", "{\"kept\":\"\\u00e9\"}", "{\"k\\u0065pt\":1}",
        "{\"a\":[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}"};
    struct json_sieve sieve = make_sieve();
    text_buffer room = {0};

    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_null(json_skim(lines[i], strlen(lines[i]), &sieve, &room));
    array_free(&room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_damage_is_judged_as_by_the_parser),
        cmocka_unit_test(what_is_rare_is_left_to_the_parser),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
