/* Which values of a large document go to whom. */
#ifndef STREAM_JSON_ROUTES_H
#define STREAM_JSON_ROUTES_H

#include "base/error.h"
#include "stream/json.h"

/*
 * A path leads from the top: "startTime", "traceEvents[]" (each item), "[]", "profiles[].samples[]",
 * "stackFrames.*" (each member that no path names). In "head.children[]..." the last key and its items recur.
 *
 * A value goes to its routes when it ends, and is then left out of what encloses it. So beside "a[].b[]", the
 * route "a[]" gets each item after all of its b's, and with an empty b; and "a" tells that there was an a.
 */
struct json_route {
    const char *path;
    /* The value lasts only for the call. */
    bool (*take)(void *state, const struct json *value, struct error *err);
    void (*begin)(void *state); /* optional: before anything within the value is taken */
};

struct json_listener {
    const struct json_route *routes; /* up to one with no path */
    /* After each whole value at the top. Without it, a second one is an error. */
    bool (*end_document)(void *state, struct error *err);
    void *state;

    bool failed;
    struct error failure;
};

/* The paths of all listeners as one tree, for the parser. */
struct json_place {
    char *key; /* NULL for "[]" */
    size_t key_length;
    ARRAY(struct json_place *) members;
    struct json_place *items, *any_member;
    ARRAY(struct json_taker {
        const struct json_route *route;
        struct json_listener *listener;
    })
    takers;
    size_t seen_in; /* the parser's number for the last object that had this key */
};

/* Owns its places. The first is the top. */
typedef ARRAY(struct json_place *) json_places;

json_places json_places_of(struct json_listener *listeners, size_t count);
void json_places_free(json_places *places);
/* NULL if no path goes on with this key. */
struct json_place *json_place_member(const struct json_place *place, const char *key, size_t length);

#endif
