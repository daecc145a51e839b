#include "source/choices.h"

#include "base/text.h"
#include "base/units.h"

void choices_free(choice_list *choices)
{
    array_each (choice, choices) {
        free(choice->name);
        free(choice->detail);
        free(choice->typed);
        free(choice->kind);
        string_list_free(&choice->sources);
    }
    free(choices->items);
    free(choices->summary);
    *choices = (choice_list){0};
}

char *choice_typed(const struct choice *choice)
{
    if (choice->typed)
        return text_for_shell(choice->typed);
    return choice->kind && choice->sources.count == 1 ? text_for_shell(choice->sources.items[0])
                                                      : xstrdup(choice->name);
}

static char *format_line(const choice_list *choices, size_t index)
{
    const struct choice *choice = &choices->items[index];
    char *typed = choice_typed(choice);
    char *line = choice->kind
                     ? xformat("%4zu  %-20s %9s  %s%s%s", index + 1, choice->kind,
                               units_format((double)choice->size, "B", "auto").text, typed,
                               choice->is_faulty ? "  " : "", choice->is_faulty ? choice->detail : "")
                 : choice->typed ? xformat("%4zu  %s", index + 1, typed) /* which says it all */
                                 : xformat("%4zu  %s  %s", index + 1, typed, choice->detail);

    free(typed);
    return line;
}

void choices_print(FILE *out, const choice_list *choices)
{
    for (size_t index = 0; index < choices->count; index++) {
        char *line = format_line(choices, index);

        text_print(out, line);
        putc('\n', out);
        free(line);
    }
}
