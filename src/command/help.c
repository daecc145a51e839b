#include "command/help.h"

#include "command/flags.h"
#include "command/keys.h"
#include "command/replaced.h"

static const char *syntax(const struct command *command)
{
    switch (command->arguments) {
    case ARGS_FILTERS:
        return " [N] [FOCUS]... [-IGNORE]... [-cum] [>FILE]";
    case ARGS_TAG_FILTERS:
        return " [TAGFOCUS]... [-TAGIGNORE]... [>FILE]";
    case ARGS_STATS:
        return " [N] [by=KEY] [FOCUS]... [-IGNORE]... [-COLUMN] [>FILE]";
    case ARGS_FUNCTION:
        return " FUNCTION [FOCUS]... [-IGNORE]... [>FILE]";
    case ARGS_SUBJECT:
        return " [FUNCTION] [>FILE]";
    case ARGS_SOURCE:
        return "=SOURCE";
    case ARGS_PATHS:
        return " SOURCE...";
    case ARGS_TEXT:
        return " ...";
    default:
        return "";
    }
}

static void print_row(FILE *out, const char *dash, const char *name, const char *value, const char *help)
{
    int used = fprintf(out, "  %s%s%s", dash, name, value);

    fprintf(out, "%*s%s\n", MAX(18 - used, 1), "", help);
}

static void print_option(FILE *out, const char *dash, const struct option *option)
{
    print_row(out, dash, option->name, option->kind == OPTION_BOOL ? "" : "=", option->help);
    if (!option->choices)
        return;
    fprintf(out, "%18s", "");
    for (const char *const *choice = option->choices; *choice; choice++)
        fprintf(out, "%s%s%s", option->bare_choices ? dash : "", *choice, choice[1] ? " | " : "\n");
}

static void print_keys(FILE *out)
{
    array_each (binding, &bindings) {
        if (binding->group)
            fprintf(out, "%s%s:\n", binding == bindings.items ? "" : "\n", binding->group);
        print_row(out, "", binding->keys, "", binding->help);
    }
}

static void print_commands(FILE *out)
{
    fputs("Commands:\n", out);
    array_each (command, &commands)
        print_row(out, "", command->name, command->arguments == ARGS_SOURCE ? "=" : "", command->help);
}

static void print_all(FILE *out)
{
    print_commands(out);
    fputs("\nOptions, set with name=value:\n", out);
    array_each (option, &options)
        print_option(out, "", option);
    fputs("\nIn \"top 20 -cum foo -bar >file\", the count, order, focus foo, ignore bar and\n"
          "file apply to that command alone; so does a word such as sample_index=alloc_space.\n"
          "\"help NAME\" explains one command or option, and \"help keys\" lists the keys.\n",
          out);
}

bool help_print(FILE *out, const char *topic, struct error *err)
{
    const struct command *command = command_find(topic);
    const struct option *option = option_find(topic) ? option_find(topic) : option_of_choice(topic);

    if (!*topic) {
        print_all(out);
    } else if (text_equal(topic, "commands")) {
        print_commands(out);
    } else if (text_equal(topic, "keys")) {
        print_keys(out);
    } else if (command) {
        fprintf(out, "%s%s\n  %s\n", command->name, syntax(command), command->help);
        if (command->arguments >= ARGS_FILTERS && command->arguments <= ARGS_SUBJECT)
            fputs("  The word sample_index=TYPE chooses what it measures.\n", out);
        if (command->aliases)
            fprintf(out, "  Also: %s\n", command->aliases);
    } else if (option) {
        print_option(out, "", option);
    } else {
        return help_unknown("command or option", "", topic, err);
    }
    return true;
}

static char *option_value(const struct option *option, const struct session *session, text_buffer *choices)
{
    const struct profile *profile = session->profile;

    for (const char *const *choice = option->choices; choice && *choice; choice++)
        text_join(choices, " | ", *choice);
    if (option->kind != OPTION_SAMPLE_TYPE)
        return option_get(option, &session->settings);
    for (uint32_t type = 0; type < profile->types.count; type++)
        text_join(choices, " | ", profile_type_name(profile, type));
    return xstrdup(
        profile_type_name(profile, profile_find_type(profile, session->settings.query.sample_index)));
}

void help_print_options(FILE *out, const struct session *session)
{
    array_each (option, &options) {
        text_buffer choices = {0};
        char *value = option_value(option, session, &choices);
        const char *sign = " =";

        for (char *rest = value; rest; sign = "+=") {
            const char *term = strsep(&rest, TERM_SEPARATOR);
            char *line = choices.count ? xformat("%-12s //: [%s]", term, text_of(&choices))
                                       : xstrdup(*term ? term : "\"\"");

            fprintf(out, "  %-20s %s ", option->name, sign);
            text_print(out, line);
            putc('\n', out);
            free(line);
        }
        free(value);
        array_free(&choices);
    }
}

void help_print_usage(FILE *out)
{
    fputs("Usage: pproftui [FLAG]... [PROGRAM] PROFILE...\n"
          "       pproftui [FLAG]... -bench=PATTERN [-against=REVISION] [PACKAGE]...\n"
          "       pproftui [FLAG]... -record_base='COMMAND {}' -record_new='COMMAND {}'\n\n"
          "Explores pprof profiles. For what to change in the program, start with:\n\n"
          "    pproftui -findings PROFILE\n\n"
          "With a report flag, it prints that report and exits.\n"
          "Otherwise it runs the commands piped to it or, on a terminal, opens its views.\n"
          "Several profiles are merged, and - is standard input.\n"
          "The last two forms first record both sides of a comparison.\n"
          "A profile may be a file, a folder, a URL, or on a profiling server:\n\n"
          "    pproftui pyroscope+https://HOST      (or parca+; lists services and types)\n"
          "    pproftui -time=15m -base_time=-1d 'parca+https://HOST/cpu{job=\"shop\"}'\n\n"
          "Reports:\n",
          out);
    array_each (command, &commands)
        if (command_is_flag(command))
            print_row(out, "-", command->name, command->arguments == ARGS_FUNCTION ? "=" : "", command->help);
    fputs("\nOptions:\n", out);
    array_each (option, &options)
        print_option(out, "-", option);
    fputs("\nOther flags:\n", out);
    array_each (flag, &flags)
        print_row(out, "-", flag->name, flag->takes_value ? "=" : "", flag->help);
    fputs(
        "\nExit status: 0 success, 1 bad input or a failed command, 2 wrong usage,\n3 -fail_above tripped.\n",
        out);
}

struct guess {
    const char *word, *best;
    size_t distance;
};

static void consider(struct guess *guess, const char *name)
{
    size_t distance =
        strlen(guess->word) > 2 && text_starts_with(name, guess->word) ? 1 : text_distance(guess->word, name);

    if (distance < guess->distance) {
        guess->best = name;
        guess->distance = distance;
    }
}

bool help_unknown(const char *kind, const char *dash, const char *word, struct error *err)
{
    struct guess guess = {word, NULL, strlen(word) > 4 ? 3 : 2};
    const char *advice = replaced_advice(word);

    if (advice)
        return error_set(err, "%s%s %s", dash, word, advice);
    array_each (command, &commands)
        if (*command->name != ':' && (!*dash || command_is_flag(command)))
            consider(&guess, command->name);
    array_each (option, &options) {
        consider(&guess, option->name);
        for (const char *const *choice = option->choices; option->bare_choices && *choice; choice++)
            consider(&guess, *choice);
    }
    array_each (flag, &flags)
        if (*dash)
            consider(&guess, flag->name);
    if (guess.best && guess.distance)
        return error_set(err, "unknown %s '%s%.80s'; did you mean '%s%s'?", kind, dash, word, dash,
                         guess.best);
    return error_set(err, "unknown %s '%s%.80s'; %s lists them", kind, dash, word, *dash ? "--help" : "help");
}
