#include "source/server/offer.h"

#include "base/date.h"
#include "source/server/course.h"
#include "source/server/merged.h"
#include "source/server/selector.h"

/* Each costs a request. */
#define MOST_TYPES 200
#define TYPE_PARTS 5

/* Of the types that have one name, the first of these is meant. They are also listed first. */
static const char *const usual_sample_types[] = {"cpu", "wall", "inuse_space", "alloc_space", "delay"};

static const char *const aliases[][2] = {{"", "cpu"},
                                         {"profile", "cpu"},
                                         {"heap", "inuse_space"},
                                         {"allocs", "alloc_space"},
                                         {"goroutines", "goroutine"}};

/* Types are NAME:SAMPLE_TYPE:SAMPLE_UNIT:PERIOD_TYPE:PERIOD_UNIT, and in Parca perhaps :delta. */
static const char *after_name(const char *type)
{
    return type + strcspn(type, ":") + (strchr(type, ':') != NULL);
}

static bool begins_with_parts(const char *type, const char *parts)
{
    return text_starts_with(type, parts) && strchr(":", type[strlen(parts)]);
}

static bool counts_cpu(const char *type)
{
    return begins_with_parts(after_name(type), "samples:count:cpu") && !begins_with_parts(type, "wall");
}

static size_t rank_of(const char *type)
{
    size_t rank = 0;

    while (rank < COUNT_OF(usual_sample_types) &&
           !begins_with_parts(after_name(type), usual_sample_types[rank]))
        rank++;
    return counts_cpu(type) ? 1 : 2 * rank;
}

static bool matches(const char *type, const char *wanted)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_equal(wanted, aliases[i][0]) && !begins_with_parts(type, wanted))
            wanted = aliases[i][1];
    return begins_with_parts(type, wanted) || begins_with_parts(after_name(type), wanted) ||
           (text_equal(wanted, "cpu") && counts_cpu(type));
}

static string_list find_matches(const string_list *types, const char *wanted)
{
    string_list found = {0};

    array_each (type, types) {
        bool is_best = matches(*type, wanted);

        array_each (other, types)
            is_best = is_best && !(text_equal(*other, wanted) && other != type) &&
                      !(strncmp(*other, *type, (size_t)(after_name(*type) - *type)) == 0 &&
                        rank_of(*other) < rank_of(*type) && matches(*other, wanted));
        if (is_best)
            array_push(&found, xstrdup(*type));
    }
    return found;
}

/* A new string: the least that stands for this type alone. */
static char *shorten(const string_list *types, const char *type)
{
    const char *sample_type = after_name(type);
    int length = (int)strcspn(sample_type, ":");
    char *tries[] = {xstrdup("cpu"), xstrndup(type, counts_cpu(type) ? strcspn(type, ":") : 0),
                     xformat("%.*s", length, sample_type),
                     xformat("%.*s", (int)(sample_type - type) + length, type)};
    char *shortest = NULL;

    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        string_list found = shortest || !*tries[i] ? (string_list){0} : find_matches(types, tries[i]);

        if (found.count == 1 && text_equal(found.items[0], type))
            shortest = xstrdup(tries[i]);
        string_list_free(&found);
        free(tries[i]);
    }
    return shortest ? shortest : xstrdup(type);
}

static void add_choice(choice_list *choices, const struct server *server, const char *short_type,
                       const char *name, const char *selector)
{
    struct address address = *server->address;

    address.type = (char *)short_type;
    address.selector = (char *)selector;

    struct choice choice = {
        xstrdup(name),
        xformat("%-14s %s", text_equal(short_type, server->type) ? "" : short_type, server->type),
        .typed = address_spell(&address, false)};

    array_push(&choice.sources, address_spell(&address, true));
    array_push(choices, choice);
}

static bool offer_services(choice_list *choices, const struct server *server, struct interval range,
                           const char *short_type, struct error *err)
{
    string_list services = {0};
    const char *label = "";
    bool ok = server->address->api->list_services(server, range, &label, &services, err);

    array_each (service, &services) {
        text_buffer matcher = {0};

        selector_add(&matcher, label, *service);

        char *selector = xformat("{%s}", text_of(&matcher));

        add_choice(choices, server, short_type, *service, selector);
        free(selector);
        array_free(&matcher);
    }
    if (!services.count)
        add_choice(choices, server, short_type, "(all)", "{}");
    string_list_free(&services);
    return ok;
}

static const char *type_of(const struct choice *choice)
{
    return strrchr(choice->detail, ' ') + 1;
}

static int by_service_and_type(const void *left, const void *right, void *context)
{
    const struct choice *a = left, *b = right;

    if (!text_equal(a->name, b->name))
        return strcmp(a->name, b->name);
    return rank_of(type_of(a)) != rank_of(type_of(b)) ? ORDER(rank_of(type_of(a)), rank_of(type_of(b)))
                                                      : strcmp(type_of(a), type_of(b));
}

/* Is false. */
static bool offer(choice_list *choices, struct server server, struct interval range, const string_list *types,
                  const string_list *offered, struct error *err)
{
    const char *selector = server.address->selector;
    bool ok = true;

    for (size_t i = 0; ok && i < offered->count; i++) {
        char *short_type = shorten(types, server.type = offered->items[i]);

        if (*selector)
            add_choice(choices, &server, short_type, selector, selector);
        else
            ok = offer_services(choices, &server, range, short_type, err);
        free(short_type);
    }
    if (!ok) {
        choices_free(choices);
        return false;
    }
    array_sort(choices, by_service_and_type, NULL);
    choices->summary = xformat("What the server has of %s", date_spell_range(range.from, range.to).text);
    choices->is_too_long = true;
    return error_set(err, *selector ? "several types match; give one of the sources above"
                                    : "it has no selector; give one of the sources above");
}

/* Leaves the types of which the selector matches something. */
static bool keep_filled(string_list *types, struct server server, struct interval range, struct error *err)
{
    string_list filled = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < types->count; i++) {
        struct server_course course;

        server.type = types->items[i];
        ok = course_read(&course, &server, range, err);
        if (course.steps.count)
            array_push(&filled, xstrdup(server.type));
        array_free(&course.steps);
    }
    string_list_free(types);
    *types = filled;
    return ok && (filled.count || merged_refuse_empty(&server, range, err));
}

static bool refuse_type(const char *wanted, const string_list *types, struct interval range,
                        struct error *err)
{
    text_buffer names = {0};

    array_each (type, types) {
        char *short_type = shorten(types, *type);

        text_join(&names, ", ", short_type);
        free(short_type);
    }
    error_format(err, "the server has no type \"%.80s\" in %s, only %s", wanted,
                 date_spell_range(range.from, range.to).text, text_of(&names));
    array_free(&names);
    return false;
}

/* Less the counts of CPU samples that are also there as time. */
static string_list list_distinct(const string_list *types)
{
    string_list distinct = {0};

    array_each (type, types) {
        char *as_time = xformat("%.*scpu", (int)(after_name(*type) - *type), *type);
        bool is_double = false;

        array_each (other, types)
            is_double |= counts_cpu(*type) && begins_with_parts(*other, as_time);
        if (!is_double)
            array_push(&distinct, xstrdup(*type));
        free(as_time);
    }
    return distinct;
}

static bool choose(const struct server *server, struct interval range, const string_list *types, char **type,
                   choice_list *choices, struct error *err)
{
    const struct address *address = server->address;
    string_list found = find_matches(types, address->type);

    if (!*address->type && (!found.count || !*address->selector)) {
        string_list_free(&found);
        found = list_distinct(types);
    }

    bool ok =
        (found.count || refuse_type(address->type, types, range, err)) &&
        (!*address->selector || found.count == 1 || keep_filled(&found, *server, range, err)) &&
        ((*address->selector && found.count == 1) || offer(choices, *server, range, types, &found, err));

    if (ok)
        *type = xstrdup(found.items[0]);
    string_list_free(&found);
    return ok;
}

static bool is_complete(const struct address *address)
{
    string_list parts = text_split(address->type, ":");
    bool is = *address->selector && parts.count >= TYPE_PARTS + (address->api == &parca_api);

    string_list_free(&parts);
    return is;
}

bool offer_find_type(const struct server *server, struct interval range, char **type, choice_list *choices,
                     struct error *err)
{
    string_list types = {0};

    if (is_complete(server->address)) {
        *type = xstrdup(server->address->type);
        return true;
    }

    bool ok =
        server->address->api->list_types(server, range, &types, err) &&
        (types.count || merged_refuse_empty(server, range, err)) &&
        (types.count <= MOST_TYPES || error_set(err, "the server has more than %d types", MOST_TYPES)) &&
        choose(server, range, &types, type, choices, err);

    string_list_free(&types);
    return ok;
}
