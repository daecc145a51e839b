/* Parca's parca.query.v1alpha1.QueryService, through its JSON gateway. */
#include <inttypes.h>

#include "base/date.h"
#include "source/server/api.h"
#include "source/server/grpc_web.h"

#define GATEWAY "/api/profiles/"

enum { REQUEST_MODE = 1, REQUEST_MERGE = 3, REQUEST_REPORT_TYPE = 5, RESPONSE_PPROF = 6 };
enum { MERGE_QUERY = 1, MERGE_START, MERGE_END };
enum { TIMESTAMP_SECONDS = 1, TIMESTAMP_NANOS };
enum { MODE_MERGE = 2, REPORT_TYPE_PPROF = 1 };

/* Scraped targets have a job, and the agent's processes a container or only a command. */
static const char *const service_labels[] = {"service_name", "job", "container", "comm"};

static void add_parameter(text_buffer *parameters, const char *name, const char *value)
{
    text_addf(parameters, "%s%s=", parameters->count ? "&" : "", name);
    address_add_encoded(parameters, value);
}

static text_buffer spell_range(const char *start, const char *end, struct interval range)
{
    text_buffer parameters = {0};

    add_parameter(&parameters, start, date_spell(range.from).text);
    add_parameter(&parameters, end, date_spell(range.to).text);
    return parameters;
}

static char *spell_query(const struct server *server)
{
    return xformat("%s%s", server->type, server->address->selector);
}

/* Takes the parameters. */
static bool get(struct call *call, const struct server *server, text_buffer parameters, struct error *err)
{
    call->parameters = text_of(&parameters);

    bool ok = call_send(call, server, err);

    array_free(&parameters);
    return ok;
}

static bool answer_has(struct call *call, long status, const char *text)
{
    return call->reply.status == status && strstr(text_of(&call->answer.body), text);
}

/* A wrong path has the same status and code, and only "Not Found" to say. */
static bool has_no_data(struct call *call)
{
    return answer_has(call, 404, "\"code\"") && !answer_has(call, 404, "\"Not Found\"");
}

static bool list_types(const struct server *server, struct interval range, string_list *types,
                       struct error *err)
{
    struct call call = {.path = GATEWAY "types"};
    bool ok =
        get(&call, server, spell_range("start", "end", range), err) && call_read_json(&call, server, err);

    json_each (type, ok ? json_member(call.json.root, "types") : NULL)
        array_push(types, xformat("%s:%s:%s:%s:%s%s", json_text(json_member(type, "name")),
                                  json_text(json_member(type, "sampleType")),
                                  json_text(json_member(type, "sampleUnit")),
                                  json_text(json_member(type, "periodType")),
                                  json_text(json_member(type, "periodUnit")),
                                  json_is(json_member(type, "delta"), JSON_TRUE) ? ":delta" : ""));
    call_free(&call);
    return ok;
}

static bool list_strings(const struct server *server, struct interval range, const char *path,
                         const char *key, string_list *strings, struct error *err)
{
    struct call call = {.path = path};
    text_buffer parameters = spell_range("start", "end", range);

    add_parameter(&parameters, "profile_type", server->type);

    bool ok = get(&call, server, parameters, err) && call_read_json(&call, server, err) &&
              call_take_strings(&call, server, key, strings, err);

    call_free(&call);
    return ok;
}

static bool list_services(const struct server *server, struct interval range, const char **label,
                          string_list *services, struct error *err)
{
    string_list labels = {0};
    bool ok = list_strings(server, range, GATEWAY "labels", "labelNames", &labels, err);

    for (size_t i = 0; ok && !services->count && i < COUNT_OF(service_labels); i++) {
        char *path = xformat(GATEWAY "labels/%s/values", service_labels[i]);

        *label = service_labels[i];
        ok = !string_list_has(&labels, *label) ||
             list_strings(server, range, path, "labelValues", services, err);
        free(path);
    }
    string_list_free(&labels);
    return ok;
}

static bool take_points(const struct call *call, point_list *points)
{
    uint32_t stream = 0;

    json_each (series, json_member(call->json.root, "series")) {
        json_each (sample, json_member(series, "samples")) {
            const struct json *total = json_member(sample, "value");
            int64_t date, value = 0;

            if (!date_parse(json_text(json_member(sample, "timestamp")), &date) ||
                (total && !json_int64(total, &value)))
                return false;
            array_push(points, (struct point){date, (double)value, stream});
        }
        stream++;
    }
    return true;
}

static bool read_series(const struct server *server, struct interval range, int64_t step, point_list *points,
                        struct error *err)
{
    /* A merge includes its ends, and a series does not. */
    int64_t margin = step == EACH_SNAPSHOT ? NANOS_PER_SECOND / 1000 : 0;
    struct call call = {.path = GATEWAY "query_range"};
    text_buffer parameters =
        spell_range("start", "end", (struct interval){range.from - margin, range.to + margin});
    char *query = spell_query(server);

    add_parameter(&parameters, "query", query);
    text_addf(&parameters, "&step=%" PRId64 "s", MAX(step / NANOS_PER_SECOND, 1));

    bool ok = get(&call, server, parameters, err) &&
              (has_no_data(&call) || (call_read_json(&call, server, err) &&
                                      (take_points(&call, points) || call_doubt(&call, server, err))));

    free(query);
    call_free(&call);
    return ok;
}

static void add_timestamp(text_buffer *message, unsigned field, int64_t date)
{
    text_buffer timestamp = {0};

    message_add_number(&timestamp, TIMESTAMP_SECONDS, (uint64_t)(date / NANOS_PER_SECOND));
    message_add_number(&timestamp, TIMESTAMP_NANOS, (uint64_t)(date % NANOS_PER_SECOND));
    message_add_bytes(message, field, timestamp.items, timestamp.count);
    array_free(&timestamp);
}

/* The gateway passes on at most 4 MB, and gRPC-web 64. */
static bool read_large_merge(const struct server *server, const char *query, struct interval range,
                             text_buffer *pprof, struct error *err)
{
    text_buffer merge = {0}, request = {0};

    message_add_bytes(&merge, MERGE_QUERY, query, strlen(query));
    add_timestamp(&merge, MERGE_START, range.from);
    add_timestamp(&merge, MERGE_END, range.to);
    message_add_number(&request, REQUEST_MODE, MODE_MERGE);
    message_add_bytes(&request, REQUEST_MERGE, merge.items, merge.count);
    message_add_number(&request, REQUEST_REPORT_TYPE, REPORT_TYPE_PPROF);

    bool ok = grpc_web_call(server, "/parca.query.v1alpha1.QueryService/Query", &request, RESPONSE_PPROF,
                            pprof, err);

    array_free(&merge);
    array_free(&request);
    return ok ||
           error_wrap(err, "the profile is past the 4 MB limit of the server's gateway, and by gRPC-web");
}

static bool decode_base64(const char *text, text_buffer *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned bits = 0, count = 0;

    for (const char *digit; *text && (digit = strchr(digits, *text)); text++) {
        bits = (bits & 0xff) << 6 | (unsigned)(digit - digits);
        if ((count += 6) >= 8)
            array_push(bytes, (char)(bits >> (count -= 8)));
    }
    return !text[strspn(text, "=")];
}

static bool read_merge(const struct server *server, struct interval range, text_buffer *pprof,
                       struct error *err)
{
    struct call call = {.path = GATEWAY "query"};
    text_buffer parameters = spell_range("merge.start", "merge.end", range);
    char *query = spell_query(server);

    add_parameter(&parameters, "merge.query", query);
    text_add(&parameters, "&mode=MODE_MERGE&reportType=REPORT_TYPE_PPROF");

    bool ok = get(&call, server, parameters, err);

    if (ok && answer_has(&call, 429, "larger than max"))
        ok = read_large_merge(server, query, range, pprof, err);
    else if (ok && !has_no_data(&call))
        ok = call_read_json(&call, server, err) &&
             (decode_base64(json_text(json_member(call.json.root, "pprof")), pprof) ||
              call_doubt(&call, server, err));
    free(query);
    call_free(&call);
    return ok;
}

static bool has_snapshots(const char *type)
{
    return !text_ends_with(type, ":delta");
}

const struct server_api parca_api = {"parca",       list_types, list_services, read_series, read_merge,
                                     has_snapshots, 0};
