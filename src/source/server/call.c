/* One request to a profiling server, and the failures that all have in common. */
#include "source/server/api.h"

#define USUAL_TIMEOUT 60

bool call_send(struct call *call, const struct server *server, struct error *err)
{
    struct http_request request = {server->address->url,
                                   .timeout =
                                       server->options->timeout ? server->options->timeout : USUAL_TIMEOUT,
                                   .post = call->content_type ? text_of(&call->body) : NULL,
                                   .fetched = &call->answer,
                                   .content_type = call->content_type,
                                   .post_size = call->body.count,
                                   .reply = &call->reply};

    request.url.path = xformat("%s%s", request.url.path, call->path);
    request.url.parameters = string_list_copy(&request.url.parameters);
    if (call->parameters)
        array_push(&request.url.parameters, xstrdup(call->parameters));
    call->answer.name = xstrdup(call->path);

    bool ok = http_get_all(&request, 1, server->options, server->progress, err);

    free(request.url.path);
    string_list_free(&request.url.parameters);
    return ok;
}

/* A type without braces is taken for a prefix, and a shell may have eaten them. */
static const char *doubt_address(const struct server *server)
{
    return *server->address->url.path && !*server->address->selector
               ? "; is that the server's address, with its prefix? A type needs braces, in single quotes: "
                 "'.../cpu{}'"
               : "; is that the server's address, with its prefix?";
}

static const char *advise(const struct server *server, const char *status, const char *message)
{
    if (strstr(message, "no org id"))
        return "; name the tenant with -header='X-Scope-OrgID: NAME'";
    if (text_equal(status, "401") || text_equal(status, "403"))
        return "; credentials go in -header=@FILE, or before the host as user:password@";
    if (text_equal(status, "404") || text_equal(status, "405"))
        return doubt_address(server);
    if (strstr(message, "max_query_length") || strstr(message, "larger than max"))
        return "; that is past the server's limit, so ask for a shorter time";
    return "";
}

bool call_refuse(const struct server *server, const char *status, const char *message, struct error *err)
{
    char *quote = http_quote(&(struct http_request){.url = server->address->url}, server->options, message);

    error_format(err, "the server answered %s%s%s%s", status, *quote ? ": " : "", text_trim(quote),
                 advise(server, status, message));
    free(quote);
    return false;
}

bool call_check(struct call *call, const struct server *server, struct error *err)
{
    text_buffer *body = &call->answer.body;
    struct short_text status;

    if (call->reply.status == 200)
        return true;
    if (!json_parse(&call->json, text_of(body), body->count, err))
        call->json.root = NULL;

    const struct json *message = json_member(call->json.root, "message");

    snprintf(status.text, sizeof status.text, "%ld", call->reply.status);
    return call_refuse(server, status.text,
                       json_is(message, JSON_STRING) ? json_text(message) : text_of(body), err);
}

bool call_doubt(const struct call *call, const struct server *server, struct error *err)
{
    return error_set(err, "the answer from %s is damaged, or not one of %s%s", call->path,
                     server->address->api->scheme, doubt_address(server));
}

bool call_read_json(struct call *call, const struct server *server, struct error *err)
{
    text_buffer *body = &call->answer.body;

    if (!call_check(call, server, err) || !json_prepare(err))
        return false;
    /* The parser's own error may quote the answer, and an answer may echo the request. */
    return (json_parse(&call->json, text_of(body), body->count, err) &&
            json_is(call->json.root, JSON_OBJECT)) ||
           call_doubt(call, server, err);
}

bool call_take_strings(const struct call *call, const struct server *server, const char *key,
                       string_list *strings, struct error *err)
{
    json_each (item, json_member(call->json.root, key)) {
        if (!json_is(item, JSON_STRING))
            return call_doubt(call, server, err);
        array_push(strings, xstrdup(json_text(item)));
    }
    return true;
}

void call_free(struct call *call)
{
    array_free(&call->body);
    array_free(&call->reply.headers);
    fetched_free(&call->answer);
    json_document_free(&call->json);
}
