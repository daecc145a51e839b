#include "source/remote/ssh.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/child.h"
#include "base/folders.h"
#include "base/foreground.h"
#include "base/signals.h"

enum { LOGIN_SECONDS = 60, STEP_MILLISECONDS = 10, LAST_WORDS_STEPS = 20 };
/* A socket's path has 104 bytes on macOS, of which ssh wants 17 for a suffix. */
enum { LONGEST_TEMPORARY_FOLDER = 60 };

struct ssh {
    char *host;
    atomic_uint holders, tunnels;
    pthread_mutex_t lock;               /* guards the rest */
    char *folder, *control, *forwarded; /* set once */
    struct process *master;             /* holds the connection, unless one of the user's does */
    atomic_bool is_borrowed;            /* one of the user's does */
    bool has_asked;
};

bool ssh_new(const char *host, struct ssh **out, struct error *err)
{
    const char *at = strrchr(host, '@');

    /* ssh puts the name into a ProxyCommand for a shell, and old releases do not check it. */
    for (const char *next = host; *next; next++)
        if ((unsigned char)*next <= ' ' || strchr("'\"`$;&|<>(){}\x7f", *next))
            return error_set(
                err, "a host's name has no spaces or signs of the shell; ssh's options go in ~/.ssh/config");
    if (!*host || *host == '-' || (at && (!at[1] || at[1] == '-')))
        return error_set(
            err, "a host's name cannot be empty or begin with \"-\"; ssh's options go in ~/.ssh/config");

    const char *user = text_starts_with(host, "ssh://") ? host + strlen("ssh://") : host;

    if (at && at > user && memchr(user, ':', (size_t)(at - user)))
        return error_set(err, "leave the password out; ssh asks for it");
    *out = xcalloc(1, sizeof **out);
    (*out)->host = xstrdup(host);
    (*out)->holders = 1;
    pthread_mutex_init(&(*out)->lock, NULL);
    return true;
}

void ssh_retain(struct ssh *ssh)
{
    if (ssh)
        ssh->holders++;
}

static void end_master(struct ssh *ssh)
{
    if (ssh->master)
        process_free(ssh->master);
    ssh->master = NULL;
}

void ssh_release(struct ssh *ssh)
{
    if (!ssh || --ssh->holders)
        return;
    end_master(ssh);
    if (ssh->folder) {
        folders_remove(ssh->folder);
        signals_guard_folder(NULL);
    }
    pthread_mutex_destroy(&ssh->lock);
    free(ssh->host);
    free(ssh->folder);
    free(ssh->control);
    free(ssh->forwarded);
    free(ssh);
}

const char *ssh_host(const struct ssh *ssh)
{
    return ssh->host;
}

const char *ssh_folder(const struct ssh *ssh)
{
    return ssh->folder;
}

const char *ssh_forwarded_socket(const struct ssh *ssh)
{
    return ssh->forwarded;
}

static bool make_folder(struct ssh *ssh, const char *unix_socket, struct error *err)
{
    const char *place = getenv("TMPDIR");

    if (!place || *place != '/' || strlen(place) > LONGEST_TEMPORARY_FOLDER || strpbrk(place, "%$:"))
        place = "/tmp"; /* ssh gives those signs a meaning */

    char *folder = xformat("%s/" PACKAGE_NAME ".XXXXXX", place);

    if (!mkdtemp(folder)) {
        free(folder);
        return error_set(err, "cannot make a folder in %s: %s", place, strerror(errno));
    }
    ssh->folder = folder;
    ssh->control = xformat("%s/control", folder);
    ssh->forwarded = unix_socket ? xformat("%s/socket", folder) : NULL;
    signals_guard_folder(folder);
    return true;
}

/* `words` end with NULL, and `command` may be NULL. What suits a login session in the user's config is turned
 * off. */
static bool start(const struct ssh *ssh, const char *const *words, const char *command,
                  struct process_options options, struct process **out, struct error *err)
{
    static const char *const always[] = {
        "ssh", "-T", "-x", "-a", "-oRemoteCommand=none", "-oPermitLocalCommand=no"};
    /* For the ssh of a jump host, which gets none of our options. */
    static const char *const no_dialogs[] = {"SSH_ASKPASS_REQUIRE=never", NULL};
    ARRAY(const char *) arguments = {0};

    for (size_t i = 0; i < COUNT_OF(always); i++)
        array_push(&arguments, always[i]);
    if (!options.may_ask) {
        array_push(&arguments, "-oBatchMode=yes");
        options.has_no_terminal = true;
        options.environment = no_dialogs;
    }
    if (!ssh->is_borrowed) {
        array_push(&arguments, "-S");
        array_push(&arguments, ssh->control);
    }
    while (*words)
        array_push(&arguments, *words++);
    array_push(&arguments, "--");
    array_push(&arguments, ssh->host);
    array_push(&arguments, command);
    array_push(&arguments, NULL);

    bool ok = process_start_with(arguments.items, &options, out, err);

    array_free(&arguments);
    return ok;
}

static bool fail_with_words(const struct ssh *ssh, struct process *process, struct error *err)
{
    char *words = process_last_words(process);

    error_format(err, "ssh %s: %s", ssh->host,
                 *words ? words + (text_starts_with(words, "ssh: ") ? strlen("ssh: ") : 0)
                        : "ended with no message");
    free(words);
    return false;
}

/* A request to the master, not to the host. */
static bool control(const struct ssh *ssh, const char *const *words, const struct progress *progress,
                    struct error *err)
{
    struct process *process;
    text_buffer unwanted = {0};

    if (!start(ssh, words, NULL, (struct process_options){.timeout = LOGIN_SECONDS}, &process, err))
        return false;

    bool ok = process_read_all(process, &unwanted, progress, err) ||
              (err->kind != ERROR_CANCELLED && fail_with_words(ssh, process, err));

    array_free(&unwanted);
    process_free(process);
    return ok;
}

/* The control socket appears once the host has let us in. */
static bool await_master(struct ssh *ssh, int timeout, const struct progress *progress, struct error *err)
{
    double start = progress_clock();

    for (bool runs = true; access(ssh->control, F_OK) != 0;
         runs = process_runs(ssh->master, STEP_MILLISECONDS)) {
        if (!progress_report(progress, "Connecting", -1, err))
            return false;
        if (process_timed_out(ssh->master))
            return error_set(err, "ssh %s: no login after %ds; -timeout allows more", ssh->host, timeout);
        if (!runs)
            return fail_with_words(ssh, ssh->master, err);
        if (foreground_is_here() && progress_clock() > start + FOREGROUND_SILENT_SECONDS)
            process_show_errors(ssh->master);
    }
    ssh->has_asked = process_has_asked(ssh->master);
    process_settle(ssh->master);
    process_forget_errors(ssh->master);
    return true;
}

static bool forward_socket(const struct ssh *ssh, const char *path, const struct progress *progress,
                           struct error *err)
{
    char *pair = xformat("%s:%s", ssh->forwarded, path);

    unlink(ssh->forwarded);

    /* With the config, its forwardings would be asked for too. */
    bool ok = control(ssh, (const char *[]){"-F/dev/null", "-Oforward", "-L", pair, NULL}, progress, err);

    free(pair);
    return ok;
}

static bool log_in(struct ssh *ssh, int timeout, const char *unix_socket, const struct progress *progress,
                   struct error *err)
{
    /* Why a tunnel is refused is said only at that level. Without the probes, a dead link would stay so. */
    static const char *const words[] = {"-N",
                                        "-oControlMaster=yes",
                                        "-oControlPersist=no",
                                        "-oClearAllForwardings=yes",
                                        "-oLogLevel=INFO",
                                        "-oServerAliveInterval=15",
                                        NULL};
    struct process_options options = {.timeout = timeout, .grace = 1, .may_ask = foreground_is_here()};

    /* A server may lock out those who keep failing. */
    if (ssh->has_asked && !options.may_ask)
        return error_set(err, "ssh %s: connection lost; \"reload\" logs in again", ssh->host);
    unlink(ssh->control);

    bool had_screen = foreground_put_screen_aside();

    if (had_screen)
        fprintf(stderr, "Connecting to %s\n", ssh->host);

    bool ok = start(ssh, words, NULL, options, &ssh->master, err) &&
              await_master(ssh, timeout, progress, err) &&
              (!unix_socket || forward_socket(ssh, unix_socket, progress, err));

    if (!ok)
        end_master(ssh);
    if (had_screen)
        foreground_bring_screen_back();
    return ok;
}

static bool connect_anew(struct ssh *ssh, int timeout, const char *unix_socket,
                         const struct progress *progress, struct error *err)
{
    end_master(ssh);
    if (!ssh->folder && !make_folder(ssh, unix_socket, err))
        return false;
    /* A connection that the user's config shares already spares the questions. We add no forwarding to it. */
    ssh->is_borrowed = !unix_socket;
    ssh->is_borrowed = !unix_socket && control(ssh, (const char *[]){"-Ocheck", NULL}, progress, err);
    return ssh->is_borrowed || log_in(ssh, timeout, unix_socket, progress, err);
}

bool ssh_connect(struct ssh *ssh, int timeout, const char *unix_socket, const struct progress *progress,
                 struct error *err)
{
    while (pthread_mutex_trylock(&ssh->lock) != 0) {
        if (!progress_report(progress, "Connecting", -1, err))
            return false;
        poll(NULL, 0, STEP_MILLISECONDS);
    }

    /* In the foreground, a report of progress would draw over ssh's questions. */
    bool ok = (ssh->master && process_runs(ssh->master, 0)) ||
              connect_anew(ssh, timeout ? timeout : LOGIN_SECONDS, unix_socket,
                           foreground_is_here() ? &foreground_quiet_progress : progress, err);

    if (ssh->master)
        process_forget_errors(ssh->master);
    pthread_mutex_unlock(&ssh->lock);
    if (!ok && err->kind == ERROR_CANCELLED) /* for the caller to take that Ctrl-C */
        progress_report(progress, "Connecting", -1, err);
    return ok;
}

/* If the master is gone, ssh would quietly log in by itself, each time; the failing proxy prevents that. */
#define THROUGH_MASTER "-oControlMaster=no", "-oClearAllForwardings=yes", "-oProxyCommand=false"

bool ssh_start_shell(const struct ssh *ssh, struct process_options options, struct process **out,
                     struct error *err)
{
    return start(ssh, (const char *[]){THROUGH_MASTER, NULL}, "sh", options, out, err);
}

/* A connected pair would be simpler, but libcurl 7.88 connects even a socket that is said to be connected. */
const char *ssh_tunnel_open(struct ssh_tunnel *tunnel, struct ssh *ssh, const char *host, const char *port)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    *tunnel = (struct ssh_tunnel){.ssh = ssh,
                                  .path = xformat("%s/tunnel.%u", ssh->folder, ssh->tunnels++),
                                  .target = xformat("%s:%s", host, port),
                                  .listener = socket(AF_UNIX, SOCK_STREAM, 0)};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", tunnel->path);
    if (tunnel->listener < 0 || fcntl(tunnel->listener, F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(tunnel->listener, F_SETFL, O_NONBLOCK) != 0 ||
        bind(tunnel->listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(tunnel->listener, 1) != 0)
        error_format(&tunnel->failure, "cannot listen on %s: %s", tunnel->path, strerror(errno));
    return tunnel->path;
}

void ssh_tunnel_serve(struct ssh_tunnel *tunnel)
{
    int connection = tunnel->ssh && tunnel->listener >= 0 ? child_accept(tunnel->listener) : -1;

    if (connection < 0)
        return;
    start(tunnel->ssh, (const char *[]){THROUGH_MASTER, "-W", tunnel->target, NULL}, NULL,
          (struct process_options){.input = &connection, .output = &connection}, &tunnel->process,
          &tunnel->failure);
    close(connection);
    close(tunnel->listener);
    tunnel->listener = -1;
}

void ssh_tunnel_close(struct ssh_tunnel *tunnel)
{
    if (!tunnel->ssh)
        return;
    if (tunnel->process)
        process_free(tunnel->process);
    if (tunnel->listener >= 0)
        close(tunnel->listener);
    unlink(tunnel->path);
    free(tunnel->path);
    free(tunnel->target);
    *tunnel = (struct ssh_tunnel){0};
}

/* It is the master that hears why the host refuses a tunnel. */
static bool check_master(struct ssh *ssh, struct error *err)
{
    static const char refusal[] = "open failed: ";
    bool runs = true;

    for (int step = 0; runs && step < LAST_WORDS_STEPS && !strstr(process_errors(ssh->master), refusal);
         step++)
        runs = process_runs(ssh->master, STEP_MILLISECONDS);
    if (!runs)
        return error_set(err, "ssh %s: connection lost", ssh->host);

    const char *reason = strstr(process_errors(ssh->master), refusal);

    if (!reason)
        return true;
    reason += strlen(refusal);
    return error_set(err, "ssh %s: %.*s%s", ssh->host, (int)strcspn(reason, "\r\n"), reason,
                     strstr(reason, "prohibited")
                         ? "; the host allows no forwarding, but -command can run curl there"
                         : "");
}

bool ssh_check(struct ssh *ssh, struct ssh_tunnel *tunnel, struct error *err)
{
    bool ok = true;

    if (*tunnel->failure.message) {
        *err = tunnel->failure;
        return false;
    }
    if (pthread_mutex_trylock(&ssh->lock) == 0) {
        ok = !ssh->master || check_master(ssh, err);
        pthread_mutex_unlock(&ssh->lock);
    }
    for (int step = 0; ok && tunnel->process && step < LAST_WORDS_STEPS; step++)
        if (!process_runs(tunnel->process, STEP_MILLISECONDS))
            return process_exit_status(tunnel->process) == 0 || fail_with_words(ssh, tunnel->process, err);
    return ok;
}
