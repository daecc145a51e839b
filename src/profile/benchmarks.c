#include "profile/benchmarks.h"

#include "base/text.h"

#define HEADING "# benchmark, iterations, ns/op, B/op, allocs/op"

const char *const per_op_units[PER_OP_COUNT] = {"ns/op", "B/op", "allocs/op"};

char *benchmarks_to_comment(const benchmark_list *list)
{
    text_buffer text = {0};

    text_add(&text, HEADING);
    array_each (benchmark, list) {
        text_addf(&text, "\n%s %.0f", benchmark->name, benchmark->iterations);
        for (int unit = 0; unit < PER_OP_COUNT; unit++)
            text_addf(&text, " %.15g", benchmark->per_op[unit]);
    }
    return text_take(&text);
}

benchmark_list benchmarks_from_comment(const char *comment)
{
    string_list lines = text_split(comment, "\n");
    benchmark_list list = {0};

    for (size_t i = 1; i < lines.count; i++) {
        string_list words = text_split(lines.items[i], " ");

        if (words.count == 2 + PER_OP_COUNT) {
            struct benchmark benchmark = {xstrdup(words.items[0]),
                                          .iterations = strtod(words.items[1], NULL)};

            for (int unit = 0; unit < PER_OP_COUNT; unit++)
                benchmark.per_op[unit] = strtod(words.items[2 + unit], NULL);
            array_push(&list, benchmark);
        }
        string_list_free(&words);
    }
    string_list_free(&lines);
    return list;
}

uint32_t benchmarks_comment_of(const struct profile *profile)
{
    uint32_t found = EMPTY_STRING;
    size_t count = 0;

    array_each (comment, &profile->comments) {
        if (text_starts_with(profile_string(profile, *comment), HEADING)) {
            found = *comment;
            count++;
        }
    }
    return count == 1 ? found : EMPTY_STRING;
}

const struct benchmark *benchmarks_find(const benchmark_list *list, const char *name)
{
    array_each (benchmark, list)
        if (text_equal(benchmark->name, name))
            return benchmark;
    return NULL;
}

void benchmarks_free(benchmark_list *list)
{
    array_each (benchmark, list)
        free(benchmark->name);
    array_free(list);
}
