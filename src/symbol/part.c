#include "symbol/part.h"

#include "symbol/origin.h"
#include "symbol/package.h"
#include "symbol/spelled_place.h"
#include "symbol/words.h"

#define BY_PACKAGE "<in "
#define KERNEL "<kernel>"
#define UNKNOWN "<unknown code>"

#define NETWORK_FUNCTIONS                                                                                    \
    "net.(* crypto/tls. sun.nio.ch.Socket sun.nio.ch.EPoll sun.nio.ch.Net. sun.security.ssl. "               \
    "java.net.Socket tcp_sendmsg tcp_recvmsg udp_sendmsg udp_recvmsg net_rx_action"
#define NETWORK_FILES "socket.py ssl.py node:net node:_tls_wrap node:internal/stream_base_commons"

/* In the order of their ranks. The lists are separated by spaces, and in them _ also stands for a space. */
static const struct rule {
    const char *name;
    enum { ALWAYS, IF_RUNNING } when; /* a wait says more by who is waiting */
    const char *functions;            /* how their names start; a dot also stands for Java's slash */
    const char *files;                /* how their paths end */
} rules[] = {
    {"<profiler>", ALWAYS,
     "runtime/pprof. net/http/pprof. runtime/trace. jdk.jfr. JfrRecorder pprof::", "node:inspector"},
    {"<garbage collector>", ALWAYS,
     "runtime.gcBgMarkWorker runtime.gcDrain runtime.gcMark runtime.gcStart runtime.gcAssistAlloc "
     "runtime.bgsweep runtime.bgscavenge runtime.forcegchelper runtime.runfinq runtime.runFinalizers "
     "runtime._GC runtime.wbBufFlush GCTaskThread:: GangWorker:: ConcurrentGCThread:: "
     "G1CollectedHeap::do_coll "
     "G1ParScanThreadState:: G1EvacuateRegions G1ConcurrentMark G1CMConcurrent PSScavenge:: "
     "PSParallelCompact:: "
     "VM_G1Collect VM_ParallelGC VM_GenCollect (garbage_collector) Garbage_Collection "
     "v8::internal::Heap::CollectGarbage gc_collect_main",
     ""},
    {"<scheduler>", ALWAYS,
     "runtime.schedule runtime.findRunnable runtime.findrunnable runtime.park_m runtime.goexit0 "
     "runtime.gosched_m runtime.goschedImpl runtime.gopreempt_m runtime.exitsyscall0 runtime.sysmon "
     "runtime.handoffp runtime.wakep runtime.startm runtime.newm",
     ""},
    {"<JIT compiler>", ALWAYS, "CompileBroker:: C2Compiler:: v8::internal::compiler::", ""},
    {"<idle>", ALWAYS, "(idle) cpu_idle do_idle cpu_startup_entry", ""},
    {"<module loading>", ALWAYS, "java.lang.ClassLoader.loadClass runtime.doInit",
     "importlib._bootstrap> importlib._bootstrap_external> node:internal/modules/cjs/loader"},
    {"<network>", IF_RUNNING, NETWORK_FUNCTIONS, NETWORK_FILES},
    {"<HTTP server>", ALWAYS,
     "net/http.(*conn). net/http.(*connReader). net/http.(*Server). net/http.(*http2serverConn). "
     "golang.org/x/net/http2.(*serverConn). sun.net.httpserver. org.apache.coyote. "
     "org.apache.tomcat.util.net. "
     "org.eclipse.jetty.server. hyper::server::",
     "http/server.py socketserver.py node:_http_server"},
    {"<HTTP client>", ALWAYS,
     "net/http.(*persistConn). net/http.(*Transport). net/http.(*http2ClientConn). "
     "golang.org/x/net/http2.(*ClientConn). jdk.internal.net.http. hyper::client::",
     "http/client.py node:_http_client"},
    {"<gRPC>", ALWAYS, "google.golang.org/grpc. io.grpc.", ""},
    {"<network>", ALWAYS, NETWORK_FUNCTIONS, NETWORK_FILES},
};

static bool starts_alike(const char *name, const char *start, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (name[i] != start[i] && !(start[i] == '.' && name[i] == '/') &&
            !(start[i] == '_' && name[i] == ' '))
            return false;
    return true;
}

static bool ends_path(const char *path, const char *end, size_t length)
{
    size_t size = strlen(path);

    return size >= length && memcmp(path + size - length, end, length) == 0 &&
           (size == length || strchr("/ ", path[size - length - 1]));
}

static bool any_fits(const char *text, const char *words, bool (*fits)(const char *, const char *, size_t))
{
    while (*words) {
        size_t length = strcspn(words, " ");

        if (fits(text, words, length))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static bool is_everywhere(const struct package *package)
{
    return package->basis == PACKAGE_BY_BINARY ||
           is_one_of(package->name, strlen(package->name),
                     "runtime testing sync std core alloc threading.py thread.py runpy.py") ||
           any_fits(package->name, "java.lang java.util.concurrent", starts_alike);
}

static struct part by_package(const char *function, const char *file, const char *binary)
{
    if (origin_is_kernel(binary) || text_ends_with(function, "_[k]"))
        return (struct part){xstrdup(KERNEL), PART_LAST_RANK};

    struct package package = package_of(function, file, binary);
    struct part part = package.basis == PACKAGE_UNKNOWN
                           ? (struct part){xstrdup(UNKNOWN), UINT32_MAX}
                           : (struct part){xformat(BY_PACKAGE "%s>", package.name),
                                           is_everywhere(&package) ? PART_LAST_RANK : COUNT_OF(rules)};

    free(package.name);
    return part;
}

struct part part_of(const char *function, const char *file, const char *binary, bool is_running)
{
    struct spelled_place place = spelled_place_read(function);
    uint32_t rank = 0;

    file = *file ? file : place.file;
    while (rank < COUNT_OF(rules) && !((is_running || rules[rank].when == ALWAYS) &&
                                       (any_fits(place.function, rules[rank].functions, starts_alike) ||
                                        any_fits(file, rules[rank].files, ends_path))))
        rank++;

    struct part part = rank < COUNT_OF(rules)
                           ? (struct part){xstrdup(rules[rank].name), rank}
                           : by_package(place.function, file, *place.binary ? place.binary : binary);

    spelled_place_free(&place);
    return part;
}

bool part_is_name(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (text_equal(text, rules[i].name))
            return true;
    return text_equal(text, KERNEL) || text_equal(text, UNKNOWN) || text_equal(text, PART_NO_STACK) ||
           (text_starts_with(text, BY_PACKAGE) && text_ends_with(text, ">"));
}
