#include "format/chrome_trace/event.h"

#include "base/text.h"

struct chrome_event chrome_event_of(const struct json *object)
{
    struct chrome_event event = {0};
    const struct {
        const char *key;
        const struct json **value;
    } members[] = {{"ph", &event.ph},   {"name", &event.name},   {"cat", &event.cat},  {"pid", &event.pid},
                   {"tid", &event.tid}, {"ts", &event.ts},       {"dur", &event.dur},  {"id", &event.id},
                   {"id2", &event.id2}, {"scope", &event.scope}, {"args", &event.args}};

    json_each_member (member, object)
        for (size_t i = 0; i < COUNT_OF(members); i++)
            if (*member->key == *members[i].key && text_equal(member->key, members[i].key))
                *members[i].value = json_is(member, JSON_NULL) ? NULL : member;
    return event;
}

bool chrome_time(const struct json *micros, const char *key, int64_t *nanos, struct error *err)
{
    if (!micros)
        return error_set(err, "it has no \"%s\"", key);
    return (json_scaled(micros, 3, nanos) && *nanos <= CHROME_MAX_TIME && *nanos >= -CHROME_MAX_TIME) ||
           error_set(err, "its \"%s\" is no number of microseconds, or too large a one", key);
}
