/* The sources that a profiling server merges for a time. */
#include "base/date.h"
#include "source/loader.h"
#include "source/server/merged.h"
#include "source/server/offer.h"

static bool choose_times(struct server_times *times, const struct address *address, enum side side,
                         struct stretches *stretches, struct interval *window, struct error *err)
{
    if (!times->now)
        times->now = date_now() / NANOS_PER_SECOND * NANOS_PER_SECOND;
    stretches->count = 1;
    if (side == SIDE_NEW)
        return times_choose_new(times, address->time, stretches->parts, window, err);
    if (!times_choose_base(times, address->time, stretches, err))
        return false;
    *window = stretches_span(stretches);
    return true;
}

static bool add_merged(struct loader *loader, const struct address *address, enum side side,
                       struct error *err)
{
    struct server server = {address, &loader->sources->fetch, .progress = loader->load->progress};
    struct server_times *times = loader->load->times ? loader->load->times : &(struct server_times){0};
    struct stretches stretches;
    struct interval window;
    choice_list choices = {0};
    struct profile *part;
    char *type = NULL;

    if (!choose_times(times, address, side, &stretches, &window, err))
        return false;
    if (!offer_find_type(&server, window, &type, &choices, err))
        return choices.count && loader_offer(loader, &choices, side);
    server.type = type;

    bool ok = merged_fetch(&server, &stretches, side == SIDE_NEW ? &window : NULL, &part, err);

    free(type);
    if (!ok)
        return false;
    for (size_t i = 0; side == SIDE_BASE && i < part->warnings.count; i++) {
        char *warning = part->warnings.items[i];

        part->warnings.items[i] = xformat("base: %s", warning);
        free(warning);
    }
    return loader_add_part(loader, part, NULL, side, err);
}

static bool add_served(struct loader *loader, const struct source *source, enum side side, struct error *err)
{
    struct fetched *lasting = &array_last(&loader->lasting[side]);
    struct address address;

    if (!address_parse(source->name, &address, err)) {
        error_prefix(err, "the source for %s", address.api->scheme); /* its credentials have not been found */
        address_free(&address);
        return false;
    }
    /* It gets no body: what the server sent is not what is shown, so a copy is made from memory. */
    free(lasting->name);
    lasting->name = address_spell(&address, false);

    bool ok = add_merged(loader, &address, side, err) ||
              error_wrap(err, "%s%s", side == SIDE_BASE ? "the base " : "", lasting->name);

    address_free(&address);
    return ok;
}

/* `time` cannot be a range of both a server and a file. */
static bool check_company(struct loader *loader, struct error *err)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        array_each (source, &loader->sides[side])
            if ((source->kind == &server_source) != (loader->sides[side].items->kind == &server_source))
                return error_set(err, "a profiling server cannot be merged with other sources; -diff_base "
                                      "compares them");
    return true;
}

static bool names_server(struct source *source, const struct source *previous)
{
    return address_is_of_server(source->name);
}

const struct source_kind server_source = {names_server, add_served, .start = check_company,
                                          .is_address = true};
