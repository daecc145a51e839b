#include "stream/json_routes.h"

#include "base/text.h"

static struct json_place *add_place(json_places *places)
{
    struct json_place *place = xcalloc(1, sizeof *place);

    array_push(places, place);
    return place;
}

static struct json_place *find_named(const struct json_place *place, const char *key, size_t length)
{
    for (size_t i = 0; i < place->members.count; i++) {
        struct json_place *member = place->members.items[i];

        if (member->key_length == length && memcmp(member->key, key, length) == 0)
            return member;
    }
    return NULL;
}

struct json_place *json_place_member(const struct json_place *place, const char *key, size_t length)
{
    struct json_place *named = find_named(place, key, length);

    return named ? named : place->any_member;
}

static struct json_place *enter_member(json_places *places, struct json_place *place, const char *key,
                                       size_t length)
{
    if (*key == '*' && !place->any_member)
        place->any_member = add_place(places);
    if (*key == '*')
        return place->any_member;

    struct json_place *member = find_named(place, key, length);

    if (!member) {
        member = add_place(places);
        member->key = xstrndup(key, length);
        member->key_length = length;
        array_push(&place->members, member);
    }
    return member;
}

static struct json_place *enter_path(json_places *places, const char *path)
{
    struct json_place *place = places->items[0], *member = NULL;

    while (*path) {
        size_t length = strcspn(path, ".[");

        if (length) {
            place = member = enter_member(places, place, path, length);
        } else if (*path == '[') {
            place = place->items = place->items ? place->items : add_place(places);
            length = strlen("[]");
        } else if (member && text_equal(path, "...")) {
            array_push(&place->members, member);
            break;
        }
        path += MAX(length, 1);
    }
    return place;
}

json_places json_places_of(struct json_listener *listeners, size_t count)
{
    json_places places = {0};

    add_place(&places);
    for (struct json_listener *listener = listeners; listener < listeners + count; listener++) {
        for (const struct json_route *route = listener->routes; route->path; route++) {
            struct json_place *place = enter_path(&places, route->path);

            array_push(&place->takers, (struct json_taker){route, listener});
        }
    }
    return places;
}

void json_places_free(json_places *places)
{
    for (size_t i = 0; i < places->count; i++) {
        free(places->items[i]->key);
        array_free(&places->items[i]->members);
        array_free(&places->items[i]->takers);
        free(places->items[i]);
    }
    array_free(places);
}
