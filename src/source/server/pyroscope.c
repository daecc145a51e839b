/* Pyroscope's querier.v1.QuerierService, by the Connect protocol. */
#include <inttypes.h>

#include "base/date.h"
#include "profile/builder.h"
#include "profile/meaning.h"
#include "source/server/api.h"
#include "source/server/selector.h"

#define SERVICE "/querier.v1.QuerierService/"
#define NANOS_PER_MILLI 1000000

enum { MERGE_TYPE = 1, MERGE_SELECTOR, MERGE_START, MERGE_END };
enum { PROFILE_SAMPLE = 2 };

static void add_string(text_buffer *json, const char *before, const char *text)
{
    text_addf(json, "%s\"", before);
    for (const char *at = text; *at; at++)
        text_addf(json, (unsigned char)*at < ' ' || strchr("\"\\", *at) ? "\\u%04x" : "%c", *at);
    text_add(json, "\"");
}

/* More members may follow. */
static struct call begin(const char *path, struct interval range)
{
    struct call call = {path, .content_type = "application/json"};

    text_addf(&call.body, "{\"start\":%" PRId64 ",\"end\":%" PRId64, range.from / NANOS_PER_MILLI,
              range.to / NANOS_PER_MILLI);
    return call;
}

static bool ask(struct call *call, const struct server *server, struct error *err)
{
    text_add(&call->body, "}");
    return call_send(call, server, err) && call_read_json(call, server, err);
}

static bool list_types(const struct server *server, struct interval range, string_list *types,
                       struct error *err)
{
    struct call call = begin(SERVICE "ProfileTypes", range);
    bool ok = ask(&call, server, err);

    json_each (type, ok ? json_member(call.json.root, "profileTypes") : NULL)
        if (*json_text(json_member(type, "ID")))
            array_push(types, xstrdup(json_text(json_member(type, "ID"))));
    call_free(&call);
    return ok;
}

/* Of the streams that have this type. */
static bool list_names(struct call *call, const struct server *server, string_list *names, struct error *err)
{
    text_buffer matcher = {0};

    selector_add(&matcher, "__profile_type__", server->type);

    char *selector = xformat("{%s}", text_of(&matcher));

    add_string(&call->body, ",\"matchers\":[", selector);
    text_add(&call->body, "]");
    free(selector);
    array_free(&matcher);

    bool ok = ask(call, server, err) && call_take_strings(call, server, "names", names, err);

    call_free(call);
    return ok;
}

static bool list_services(const struct server *server, struct interval range, const char **label,
                          string_list *services, struct error *err)
{
    struct call call = begin(SERVICE "LabelValues", range);

    *label = "service_name";
    add_string(&call.body, ",\"name\":", *label);
    return list_names(&call, server, services, err);
}

/* A point has what came in the step up to its date, so the first is from before the range. */
static bool take_points(const struct call *call, struct interval range, int64_t step, point_list *points)
{
    uint32_t stream = 0;

    json_each (series, json_member(call->json.root, "series")) {
        json_each (point, json_member(series, "points")) {
            const struct json *value = json_member(point, "value");
            int64_t date;

            if (!json_scaled(json_member(point, "timestamp"), 6, &date) || date < 0 ||
                (value && !json_is(value, JSON_NUMBER)))
                return false;
            if (!step || date > range.from)
                array_push(points, (struct point){date - step, value ? json_number(value) : 0, stream});
        }
        stream++;
    }
    return true;
}

static bool read_series(const struct server *server, struct interval range, int64_t step, point_list *points,
                        struct error *err)
{
    struct call naming = begin(SERVICE "LabelNames", range), call = begin(SERVICE "SelectSeries", range);
    string_list labels = {0};
    bool ok = step != EACH_SNAPSHOT || list_names(&naming, server, &labels, err);

    add_string(&call.body, ",\"profileTypeID\":", server->type);
    add_string(&call.body, ",\"labelSelector\":", server->address->selector);
    text_addf(&call.body, ",\"step\":%" PRId64 ",\"groupBy\":[", MAX(step / NANOS_PER_SECOND, 1));
    array_each (label, &labels)
        add_string(&call.body, label == labels.items ? "" : ",", *label);
    text_add(&call.body, "]");
    ok = ok && ask(&call, server, err) &&
         (take_points(&call, range, step, points) || call_doubt(&call, server, err));
    string_list_free(&labels);
    call_free(&naming);
    call_free(&call);
    return ok;
}

/* No limit on nodes is sent: without one the server trims only if its operator wants that. */
static bool read_merge(const struct server *server, struct interval range, text_buffer *pprof,
                       struct error *err)
{
    struct call call = {SERVICE "SelectMergeProfile", .content_type = "application/proto"};
    const char *selector = server->address->selector, *sample;
    text_buffer *body = &call.answer.body;
    size_t size;

    message_add_bytes(&call.body, MERGE_TYPE, server->type, strlen(server->type));
    message_add_bytes(&call.body, MERGE_SELECTOR, selector, strlen(selector));
    message_add_number(&call.body, MERGE_START, (uint64_t)(range.from / NANOS_PER_MILLI));
    message_add_number(&call.body, MERGE_END, (uint64_t)(range.to / NANOS_PER_MILLI));

    bool ok = call_send(&call, server, err) && call_check(&call, server, err) &&
              (message_find(text_of(body), body->count, PROFILE_SAMPLE, &sample, &size) ||
               call_doubt(&call, server, err));

    if (ok && sample) {
        *pprof = *body;
        *body = (text_buffer){0};
    }
    call_free(&call);
    return ok;
}

/* Nothing marks them, and counters are stored as differences. "live" is Java's. */
static bool has_snapshots(const char *type)
{
    string_list parts = text_split(type, ":");
    struct builder builder;

    builder_init(&builder);
    builder_type(&builder, parts.count > 1 ? parts.items[1] : "", "");
    meaning_assign(builder.profile);

    bool has = profile_type_is(builder.profile, 0, TYPE_SNAPSHOT) || text_starts_with(type, "memory:live:");

    builder_discard(&builder);
    string_list_free(&parts);
    return has;
}

const struct server_api pyroscope_api = {"pyroscope", list_types,    list_services,    read_series,
                                         read_merge,  has_snapshots, 7 * NANOS_PER_DAY};
