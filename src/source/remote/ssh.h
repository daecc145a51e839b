/* One login to a host with the user's own ssh, which every fetch shares, on any thread. */
#ifndef SOURCE_REMOTE_SSH_H
#define SOURCE_REMOTE_SSH_H

#include "base/process.h"

struct ssh;

/* Only checks the name. Nothing is started until it is needed. */
bool ssh_new(const char *host, struct ssh **out, struct error *err);
/* Both take NULL. The last release logs out. */
void ssh_retain(struct ssh *ssh);
void ssh_release(struct ssh *ssh);
const char *ssh_host(const struct ssh *ssh);

/*
 * Logs in, unless that still holds; all below needs it. Only in the foreground can ssh ask anything.
 * `timeout` may be 0, and `unix_socket`, a path on the host, NULL.
 */
bool ssh_connect(struct ssh *ssh, int timeout, const char *unix_socket, const struct progress *progress,
                 struct error *err);
/* A private folder for plain files, which goes with the login. */
const char *ssh_folder(const struct ssh *ssh);
/* Where that Unix socket can be reached here, or NULL. */
const char *ssh_forwarded_socket(const struct ssh *ssh);

/* Runs sh on the host. The options must give it an input. */
bool ssh_start_shell(const struct ssh *ssh, struct process_options options, struct process **out,
                     struct error *err);

/* A Unix socket here that leads to a port there. All zeros is none, which can be served and closed too. */
struct ssh_tunnel {
    struct ssh *ssh;
    char *path, *target;
    int listener;
    struct process *process; /* once something has connected */
    struct error failure;
};

/* Returns the socket's path. If it fails, so does connecting to that, and ssh_check tells why. */
const char *ssh_tunnel_open(struct ssh_tunnel *tunnel, struct ssh *ssh, const char *host, const char *port);
/* Call often: it hands a connection over to ssh. */
void ssh_tunnel_serve(struct ssh_tunnel *tunnel);
void ssh_tunnel_close(struct ssh_tunnel *tunnel);
/* After a transfer has failed: fails with ssh's own words, if the cause lies there. */
bool ssh_check(struct ssh *ssh, struct ssh_tunnel *tunnel, struct error *err);

#endif
