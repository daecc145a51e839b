#include "format/request_log/fields.h"

static const char *const known_paths[KNOWN_FIELDS] = {
    [FIELD_ACTION] = "action",
    [FIELD_AT_TIMESTAMP] = "@timestamp",
    [FIELD_CLASS] = "class",
    [FIELD_COMPONENT] = "component",
    [FIELD_CONTROLLER] = "controller",
    [FIELD_CORRELATION_ID] = "correlation_id",
    [FIELD_CTX_CLASS] = "ctx.class",
    [FIELD_CTX_ELAPSED] = "ctx.elapsed",
    [FIELD_CTX_JID] = "ctx.jid",
    [FIELD_CTX_QUEUE] = "ctx.queue",
    [FIELD_DB] = "db",
    [FIELD_DURATION] = "duration",
    [FIELD_DURATION_MS] = "duration_ms",
    [FIELD_DURATION_S] = "duration_s",
    [FIELD_ELAPSED] = "elapsed",
    [FIELD_GRPC_CLIENT] = "grpc.meta.client_name",
    [FIELD_GRPC_CODE] = "grpc.code",
    [FIELD_GRPC_DURATION] = "grpc.duration",
    [FIELD_GRPC_METHOD] = "grpc.method",
    [FIELD_GRPC_PROJECT] = "grpc.request.glProjectPath",
    [FIELD_GRPC_SERVICE] = "grpc.service",
    [FIELD_GRPC_START_TIME] = "grpc.start_time",
    [FIELD_GRPC_TIME_MS] = "grpc.time_ms",
    [FIELD_JID] = "jid",
    [FIELD_JOB_STATUS] = "job_status",
    [FIELD_MESSAGE] = "message",
    [FIELD_META_PROJECT] = "meta.project",
    [FIELD_META_USER] = "meta.user",
    [FIELD_METHOD] = "method",
    [FIELD_MSG] = "msg",
    [FIELD_PATH] = "path",
    [FIELD_QUEUE] = "queue",
    [FIELD_REQUEST_ID] = "request_id",
    [FIELD_ROUTE] = "route",
    [FIELD_STATUS] = "status",
    [FIELD_SYSTEM] = "system",
    [FIELD_TIME] = "time",
    [FIELD_TIMESTAMP] = "timestamp",
    [FIELD_TS] = "ts",
    [FIELD_URI] = "uri",
    [FIELD_USERNAME] = "username",
    [FIELD_USER_ID] = "user_id",
    [FIELD_VIRTUAL_STORAGE] = "virtual_storage",
};

static uint64_t bit_of(size_t number)
{
    return UINT64_C(1) << number % 64;
}

static struct field_key *add_key(struct field_set *set, const char *key, size_t length)
{
    uint32_t index = intern(&set->keys, key, length);

    if (index == set->meanings.count)
        array_push(&set->meanings, (struct field_key){0});
    json_sieve_add(&set->sieve, key, length);
    return &set->meanings.items[index];
}

enum field field_set_add(struct field_set *set, const char *path)
{
    if (!path)
        return NO_FIELD;

    struct field_key *key = add_key(set, path, strlen(path));

    if (key->field)
        return key->field;

    enum field field = key->field = (enum field)set->count++;

    set->paths[field] = path;
    for (const char *dot = path; (dot = strchr(dot, '.')); dot++)
        add_key(set, path, (size_t)(dot - path))->within |= bit_of(field);
    return field;
}

void field_set_init(struct field_set *set)
{
    *set = (struct field_set){.count = NO_FIELD + 1};
    for (size_t i = 0; i < KNOWN_FIELDS; i++)
        field_set_add(set, known_paths[i]);
}

void field_set_free(struct field_set *set)
{
    intern_free(&set->keys);
    array_free(&set->meanings);
}

static const struct json *find_nested(const struct json *object, const char *path)
{
    const struct json *found = NULL;
    char outer[256];

    for (const char *dot = path; !found && (dot = strchr(dot, '.')); dot++) {
        size_t length = MIN((size_t)(dot - path), sizeof outer - 1);

        memcpy(outer, path, length);
        outer[length] = '\0';

        const struct json *inner = json_member(object, outer);

        if (json_has_members(inner)) {
            object = inner;
            path = dot + 1;
            found = json_member(object, path);
        }
    }
    return found;
}

void fields_find(struct fields *fields, const struct field_set *set, const struct json *object)
{
    uint64_t nested = 0;

    *fields = (struct fields){0};
    json_each_member (member, object) {
        if (!json_sieve_passes(&set->sieve, member->key, member->key_length))
            continue;

        uint32_t index = intern_find(&set->keys, member->key, member->key_length);

        if (index == NONE)
            continue;
        fields->of[set->meanings.items[index].field] = member;
        if (json_has_members(member))
            nested |= set->meanings.items[index].within;
    }
    fields->of[NO_FIELD] = NULL;
    for (size_t field = 0; nested; field++, nested >>= 1)
        if ((nested & 1) && !fields->of[field])
            fields->of[field] = find_nested(object, set->paths[field]);
}
