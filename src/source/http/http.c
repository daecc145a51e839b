#include "source/http/http.h"

#include "base/library.h"

#ifdef HAVE_CURL

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <math.h>
#include <pthread.h>

#include "stream/stream.h"

/* clang-format off */
#define CURL_FUNCTIONS(X) \
    X(curl_global_init) X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_getinfo) X(curl_easy_strerror) \
    X(curl_easy_cleanup) X(curl_multi_init) X(curl_multi_add_handle) X(curl_multi_remove_handle) \
    X(curl_multi_perform) X(curl_multi_poll) X(curl_multi_info_read) X(curl_multi_strerror) \
    X(curl_multi_cleanup) X(curl_slist_append) X(curl_slist_free_all)
/* clang-format on */

static struct {
    CURL_FUNCTIONS(LIBRARY_MEMBER)
} lib;
static const struct library_symbol symbols[] = {CURL_FUNCTIONS(LIBRARY_SYMBOL)};
static struct library library = {FILE_OF_CURL, PACKAGE_OF_CURL, symbols, COUNT_OF(symbols), NULL};

enum { MAX_REDIRECTS = 10, POLL_MILLISECONDS = 100, MAX_QUOTE = 300, MIN_SECRET = 4, GRACE_SECONDS = 2 };

struct transfer {
    const struct http_request *request;
    CURL *handle; /* NULL once it is done */
    struct curl_slist *headers;
    struct ssh_tunnel tunnel; /* its `ssh` is NULL if there is none */
    string_list secrets;
    int redirects;
    size_t limit;
    bool too_large;
    char reason[64]; /* such as "Not Found" */
    char failure[CURL_ERROR_SIZE];
};

struct client {
    const struct fetch_options *options;
    CURLM *multi;
    ARRAY(struct transfer) transfers;
    size_t pending;
    double started;
    double deadline;      /* for the others, once a transfer has failed; until then 0 */
    struct error failure; /* the first */
};

static size_t take_body(const char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    text_buffer *body = &transfer->request->fetched->body;

    transfer->too_large = count > transfer->limit - body->count;
    if (transfer->too_large)
        return 0;
    text_append(body, bytes, count);
    return count;
}

static size_t take_header(const char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    char *line = xstrndup(bytes, count);

    if (text_starts_with(line, "HTTP/")) {
        *transfer->reason = '\0';
        (void)sscanf(line, "%*s %*s%*[ ]%63[^\r\n]", transfer->reason);
    }
    if (transfer->request->reply)
        text_append(&transfer->request->reply->headers, bytes, count);
    free(line);
    return count;
}

/* As in Go: this machine is never behind a proxy, and HTTP_PROXY counts, which libcurl passes over. */
static void choose_proxy(CURL *handle, const struct url *url)
{
    if (url_is_loopback(url))
        lib.curl_easy_setopt(handle, CURLOPT_PROXY, "");
    else if (!url_is_secure(url) && !getenv("http_proxy"))
        lib.curl_easy_setopt(handle, CURLOPT_PROXY, getenv("HTTP_PROXY"));
}

/* Told of a Unix socket, libcurl looks up no name here. */
static void go_through_ssh(struct transfer *transfer, struct ssh *ssh, const struct url *url)
{
    const char *path = ssh_forwarded_socket(ssh);

    if (!path)
        path = ssh_tunnel_open(&transfer->tunnel, ssh, url->host, url_port(url));
    lib.curl_easy_setopt(transfer->handle, CURLOPT_PROXY, "");
    lib.curl_easy_setopt(transfer->handle, CURLOPT_UNIX_SOCKET_PATH, path);
}

static void set_credentials(const struct client *client, const struct transfer *transfer)
{
    const struct fetch_options *options = client->options;
    long verify = !text_equal(transfer->request->url.scheme, "https+insecure");

    lib.curl_easy_setopt(transfer->handle, CURLOPT_HTTPHEADER, transfer->headers);
    lib.curl_easy_setopt(transfer->handle, CURLOPT_SSLCERT, options->tls_cert);
    lib.curl_easy_setopt(transfer->handle, CURLOPT_SSLKEY, options->tls_key);
    lib.curl_easy_setopt(transfer->handle, CURLOPT_SSL_VERIFYPEER, verify);
    lib.curl_easy_setopt(transfer->handle, CURLOPT_SSL_VERIFYHOST, 2 * verify);
}

/* Each redirect gets a new handle: libcurl's own following would send most headers on to any host. */
static void start(const struct client *client, struct transfer *transfer, const char *address)
{
    const struct url *first = &transfer->request->url;
    CURL *handle = transfer->handle = lib.curl_easy_init();
    struct url url;

    if (!handle || !url_parse(address, &url))
        memory_exhausted();
    if (url_same_origin(&url, first)) {
        set_credentials(client, transfer);
        free(url.login);
        url.login = xstrdup(first->login);
    } else {
        url_drop_secrets(&url, &transfer->secrets);
    }
    url.scheme[strcspn(url.scheme, "+")] = '\0';

    char *text = url_format(&url);

    transfer->limit = fetch_max_input(client->options);
    lib.curl_easy_setopt(handle, CURLOPT_URL, text);
    lib.curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    lib.curl_easy_setopt(handle, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    lib.curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
    lib.curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->failure);
    lib.curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    lib.curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    lib.curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    lib.curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
    lib.curl_easy_setopt(handle, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)transfer->limit);
    lib.curl_easy_setopt(handle, CURLOPT_UNIX_SOCKET_PATH, client->options->unix_socket);
    if (client->options->tls_ca) {
        lib.curl_easy_setopt(handle, CURLOPT_CAINFO, client->options->tls_ca);
        lib.curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
    }
    if (transfer->request->content_type)
        lib.curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE, (long)transfer->request->post_size);
    if (transfer->request->post)
        lib.curl_easy_setopt(handle, CURLOPT_POSTFIELDS, transfer->request->post);
    if (client->options->ssh)
        go_through_ssh(transfer, client->options->ssh, &url);
    else
        choose_proxy(handle, &url);
    transfer->request->fetched->body.count = 0;
    lib.curl_multi_add_handle(client->multi, handle);
    free(text);
    url_free(&url);
}

static void stop(const struct client *client, struct transfer *transfer)
{
    if (transfer->handle) {
        lib.curl_multi_remove_handle(client->multi, transfer->handle);
        lib.curl_easy_cleanup(transfer->handle);
    }
    transfer->handle = NULL;
    ssh_tunnel_close(&transfer->tunnel);
}

static size_t secret_length_at(const string_list *secrets, const char *text)
{
    size_t longest = 0;

    array_each (secret, secrets)
        if (strlen(*secret) >= MIN_SECRET && text_starts_with(text, *secret))
            longest = MAX(longest, strlen(*secret));
    /* A login travels in base64. */
    if (secrets->count && text_starts_with(text, "Basic "))
        longest = MAX(longest, strlen("Basic ") + strcspn(text + strlen("Basic "), " \t\r\n\"'<"));
    return longest;
}

/* On one line, without a page's markup, and without the credentials that the server may echo. */
static char *quote_text(const string_list *secrets, const char *at)
{
    static const char blank[] = " \t\r\n";
    bool is_page = at[strspn(at, blank)] == '<';
    text_buffer quote = {0};

    while (*at && quote.count < MAX_QUOTE) {
        size_t secret = secret_length_at(secrets, at);
        size_t gap = is_page && *at == '<' && strchr(at, '>') ? strcspn(at, ">") + 1 : strspn(at, blank);

        if (secret)
            text_add(&quote, "***");
        else if (!gap)
            text_append(&quote, at, 1);
        else if (quote.count && array_last(&quote) != ' ')
            text_add(&quote, " ");
        at += secret ? secret : MAX(gap, 1);
    }
    if (*at)
        text_add(&quote, "...");
    return text_take(&quote);
}

static bool fail_with_status(const struct transfer *transfer, long status, struct error *err)
{
    char *quote = quote_text(&transfer->secrets, text_of(&transfer->request->fetched->body));

    error_format(err, "the server answered %ld%s%s%s%s", status, *transfer->reason ? " " : "",
                 transfer->reason, *quote ? ": " : "", text_trim(quote));
    free(quote);
    return false;
}

static bool is_same_origin(const char *address, const struct url *first)
{
    struct url url;

    if (!url_parse(address, &url))
        return false;

    bool same = url_same_origin(&url, first);

    url_free(&url);
    return same;
}

static bool follow(const struct client *client, struct transfer *transfer, const char *location,
                   struct error *err)
{
    if (!text_starts_with(location, "http://") && !text_starts_with(location, "https://"))
        return error_set(err, "redirected to something other than http or https");
    if (transfer->request->post && !is_same_origin(location, &transfer->request->url))
        return error_set(err, "redirected to another server");
    if (++transfer->redirects > MAX_REDIRECTS)
        return error_set(err, "more than %d redirects", MAX_REDIRECTS);

    char *address = xstrdup(location); /* the old handle owns `location` */

    stop(client, transfer);
    start(client, transfer, address);
    free(address);
    return true;
}

static bool conclude(struct client *client, struct transfer *transfer, CURLcode code, struct error *err)
{
    const char *failure = *transfer->failure ? transfer->failure : lib.curl_easy_strerror(code);
    struct fetched *fetched = transfer->request->fetched;
    char *location = NULL;
    long status = 0;

    lib.curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    lib.curl_easy_getinfo(transfer->handle, CURLINFO_REDIRECT_URL, &location);
    if (transfer->too_large || code == CURLE_FILESIZE_EXCEEDED)
        return stream_refuse_size(transfer->limit, err);
    if (code != CURLE_OK && code != CURLE_PEER_FAILED_VERIFICATION && client->options->ssh &&
        !ssh_check(client->options->ssh, &transfer->tunnel, err))
        return false;
    if (code == CURLE_PARTIAL_FILE || code == CURLE_GOT_NOTHING)
        return error_set(err, "cut off: the server closed the connection after %zu bytes",
                         fetched->body.count);
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        return error_set(err, "%s; name its CA with -tls_ca, or use https+insecure://", failure);
    if (code != CURLE_OK)
        return error_set(err, "%s", failure);
    if (location)
        return follow(client, transfer, location, err);
    if (transfer->request->reply)
        transfer->request->reply->status = status;
    else if (status != 200)
        return fail_with_status(transfer, status, err);
    stop(client, transfer);
    client->pending--;
    if (fetched->is_wanted_on_disk && fetched->body.count)
        fetch_save(fetched);
    return true;
}

/* The others get as long again as has passed: a typo is told soon, and captures that are far along are kept.
 */
static void give_up(struct client *client, struct transfer *transfer, const struct error *reason)
{
    double now = progress_clock();

    stop(client, transfer);
    client->pending--;
    if (client->deadline > 0)
        return;
    client->deadline = now + MAX(GRACE_SECONDS, now - client->started);
    client->failure = *reason;
    error_prefix(&client->failure, "%s", transfer->request->fetched->name);
}

static bool advance(struct client *client, struct error *err)
{
    int count;
    CURLMcode code = lib.curl_multi_poll(client->multi, NULL, 0, POLL_MILLISECONDS, NULL);

    if (code != CURLM_OK || (code = lib.curl_multi_perform(client->multi, &count)) != CURLM_OK)
        return error_set(err, "%s", lib.curl_multi_strerror(code));
    array_each (transfer, &client->transfers)
        ssh_tunnel_serve(&transfer->tunnel);
    for (const CURLMsg *message; (message = lib.curl_multi_info_read(client->multi, &count));) {
        struct transfer *transfer = client->transfers.items;

        while (transfer->handle != message->easy_handle)
            transfer++;
        if (!conclude(client, transfer, message->data.result, err))
            give_up(client, transfer, err);
    }
    return true;
}

static bool keep_time(struct client *client, const struct progress *progress, struct error *err)
{
    double elapsed = progress_clock() - client->started;
    int seconds = 0;
    char activity[64];

    array_each (transfer, &client->transfers) {
        const struct http_request *request = transfer->request;

        if (!transfer->handle)
            continue;
        if (elapsed > request->timeout) {
            error_format(err, "timed out after %ds; -timeout allows more", request->timeout);
            give_up(client, transfer, err);
        }
        seconds = MAX(seconds, request->seconds);
    }
    if (elapsed >= seconds)
        return progress_report(progress, "Fetching", -1, err);
    snprintf(activity, sizeof activity, "Capturing, %.0fs left", ceil(seconds - elapsed));
    return progress_report(progress, activity, elapsed / seconds, err);
}

static string_list list_secrets(const struct http_request *request, const struct fetch_options *options)
{
    string_list secrets = {0};

    url_list_secrets(&request->url, &secrets);
    array_each (header, &options->headers) {
        const char *value = *header + strcspn(*header, ":");

        value += strspn(value, ": \t");
        if (*value)
            array_push(&secrets, xstrdup(value));
        if (strchr(value, ' ')) /* Bearer TOKEN */
            array_push(&secrets, xstrdup(strrchr(value, ' ') + 1));
    }
    return secrets;
}

char *http_quote(const struct http_request *request, const struct fetch_options *options, const char *text)
{
    string_list secrets = list_secrets(request, options);
    char *quote = quote_text(&secrets, text);

    string_list_free(&secrets);
    return quote;
}

static void add_header(struct transfer *transfer, const char *header)
{
    if (!(transfer->headers = lib.curl_slist_append(transfer->headers, header)))
        memory_exhausted();
}

static void add_transfer(struct client *client, const struct http_request *request)
{
    struct transfer transfer = {.request = request, .secrets = list_secrets(request, client->options)};

    array_each (header, &client->options->headers)
        add_header(&transfer, *header);
    if (request->content_type) {
        char *header = xformat("Content-Type: %s", request->content_type);

        add_header(&transfer, header);
        free(header);
    }
    array_push(&client->transfers, transfer);
}

static void initialize(void)
{
    lib.curl_global_init(CURL_GLOBAL_DEFAULT);
}

bool http_get_all(const struct http_request *requests, size_t count, const struct fetch_options *options,
                  const struct progress *progress, struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!library_load(&library, err))
        return error_wrap(err, "%s", requests->fetched->name);
    pthread_once(&once, initialize);
    if (options->ssh && !ssh_connect(options->ssh, options->timeout, options->unix_socket, progress, err))
        return false;

    struct client client = {options, lib.curl_multi_init(), .pending = count, .started = progress_clock()};
    bool ok = true;

    for (size_t i = 0; i < count; i++)
        add_transfer(&client, &requests[i]);
    array_each (transfer, &client.transfers) {
        char *address = url_format(&transfer->request->url);

        start(&client, transfer, address);
        free(address);
    }
    while (ok && client.pending && (client.deadline == 0 || progress_clock() < client.deadline))
        ok = keep_time(&client, progress, err) && advance(&client, err);
    if (client.deadline > 0) {
        *err = client.failure;
        ok = false;
    }
    array_each (transfer, &client.transfers) {
        stop(&client, transfer);
        string_list_free(&transfer->secrets);
        lib.curl_slist_free_all(transfer->headers);
    }
    array_free(&client.transfers);
    lib.curl_multi_cleanup(client.multi);
    return ok;
}

#else

bool http_get_all(const struct http_request *requests, size_t count, const struct fetch_options *options,
                  const struct progress *progress, struct error *err)
{
    return library_absent("fetch URLs", HEADERS_OF_CURL, err) ||
           error_wrap(err, "%s", requests->fetched->name);
}

char *http_quote(const struct http_request *request, const struct fetch_options *options, const char *text)
{
    return xstrdup("");
}

#endif
