#include "symbol/ownership.h"

#include "base/path.h"
#include "symbol/jvm_source.h"
#include "symbol/names.h"
#include "symbol/origin.h"
#include "symbol/spelled_place.h"
#include "symbol/words.h"

enum standing {
    UNDECIDED,
    FOREIGN,
    OWN, /* of a file: unless a function's name or binary says otherwise */
    /* The rest are for files only. */
    NO_FILE,
    OWN_GO,
    STANDARD_SHAPE, /* lies as Go's standard library does, which a user's file may too */
};

void ownership_init(struct ownership *ownership, const struct profile *profile, struct pattern *pattern)
{
    uint32_t count = intern_count(&profile->functions);

    *ownership = (struct ownership){.profile = profile,
                                    .pattern = pattern,
                                    .functions = xcalloc(count, 1),
                                    .files = xcalloc(intern_count(&profile->strings), 1),
                                    .binaries = xcalloc(profile->mappings.count, 1),
                                    .main_file = ""};
    for (uint32_t i = 0; i < count; i++) {
        const struct function *function = profile_function(profile, i);
        const char *name = profile_string(profile, function->name);

        ownership->has_go =
            ownership->has_go || text_ends_with(profile_string(profile, function->file), ".go");
        /* A closure may have been inlined from another module's file. */
        if (text_starts_with(name, "main.") && !strstr(name, ".func") &&
            origin_is_go(profile_string(profile, function->file))) {
            ownership->main_file = profile_string(profile, function->file);
            break;
        }
    }
}

void ownership_free(struct ownership *ownership)
{
    pattern_free(ownership->pattern);
    free(ownership->functions);
    free(ownership->files);
    free(ownership->binaries);
    intern_free(&ownership->own_packages);
}

static enum standing judge_go_file(const char *path, const char *main_file)
{
    const char *version = origin_go_version(main_file), *standard = origin_go_standard(path);

    /* After `go install module@version`, the main module lies in the cache like any other. */
    if (version && !standard && strncmp(path, main_file, (size_t)(strchr(version, '/') + 1 - main_file)) == 0)
        return OWN_GO;
    if (origin_library(path))
        return FOREIGN;
    if (standard == path) /* built with -trimpath, perhaps in a module named like a standard package */
        return strncmp(path, main_file, strcspn(path, "/") + 1) == 0 ? OWN_GO : FOREIGN;
    return standard ? STANDARD_SHAPE : OWN_GO;
}

/* py-spy and rbspy cut off the folder that would tell. */
static bool is_standard_script(const char *path)
{
    if (text_ends_with(path, ".rb"))
        return is_one_of(
            path, strcspn(path, "./"),
            "benchmark bundler cgi delegate erb fileutils forwardable ipaddr json logger monitor "
            "mutex_m weakref net openssl pathname psych random rubygems securerandom set singleton socket "
            "tempfile time timeout uri");
    if (text_ends_with(path, ".py") && path[strcspn(path, "./")] == '/' &&
        is_one_of(path, strcspn(path, "/"),
                  "aiohttp anyio celery ddtrace django fastapi flask gevent gunicorn jinja2 numpy pandas "
                  "pydantic pyroscope requests sqlalchemy starlette urllib3 uvicorn werkzeug"))
        return true;
    return text_ends_with(path, ".py") &&
           is_one_of(path, strcspn(path, "./"),
                     "abc argparse asyncio base64 collections concurrent contextlib copy csv dataclasses "
                     "datetime email encodings enum functools gzip http importlib inspect json logging "
                     "multiprocessing os pathlib pickle posixpath queue random re runpy selectors shutil "
                     "socket socketserver ssl subprocess threading traceback typing unittest urllib uuid "
                     "_strptime genericpath linecache sre_compile sre_parse tokenize");
}

static bool is_library_file(const char *path)
{
    return origin_library(path) || is_standard_script(path) ||
           (text_starts_with(path, "./") && text_ends_with(path, ".jl")); /* Julia's Base, as ./array.jl */
}

/* Go's generated parsers claim to lie in their grammar, whatever module they are of. */
static bool is_go_grammar(const struct ownership *ownership, const char *path)
{
    return ownership->has_go && (text_ends_with(path, ".y") || text_ends_with(path, ".rl") ||
                                 is_one_of(path, strlen(path), "yaccpar yacctab"));
}

static enum standing judge_file(struct ownership *ownership, uint32_t file)
{
    if (ownership->files[file] == UNDECIDED) {
        const char *path = profile_string(ownership->profile, file);
        enum standing standing;

        if (ownership->pattern)
            standing = *path && pattern_matches(ownership->pattern, path) ? OWN : FOREIGN;
        else if (origin_is_unknown(path) || is_go_grammar(ownership, path))
            standing = NO_FILE;
        else if (origin_is_go(path))
            standing = judge_go_file(path, ownership->main_file);
        else
            standing = is_library_file(path) ? FOREIGN : OWN;
        ownership->files[file] = (uint8_t)standing;
    }
    return ownership->files[file];
}

static bool is_system_binary(const char *path)
{
    const char *base = path_base(path);
    bool shared = strstr(base, ".so") || strstr(base, ".dylib");

    if (origin_is_kernel(path) || strstr(base, "vdso") || text_equal(base, "[vsyscall]"))
        return true;
    return shared &&
           (text_starts_with(path, "/usr/") || text_starts_with(path, "/lib") || origin_library(path) ||
            is_one_of(base, strcspn(base, ".-_"),
                      "ld libc libm libdl librt libpthread libstdc++ libc++ libgcc libjvm "
                      "libcoreclr libtcmalloc libjemalloc"));
}

static bool in_foreign_binary(struct ownership *ownership, uint32_t mapping)
{
    if (mapping == NONE)
        return false;
    if (ownership->binaries[mapping] == UNDECIDED) {
        const char *path =
            profile_string(ownership->profile, ownership->profile->mappings.items[mapping].file);
        bool own =
            ownership->pattern ? *path && pattern_matches(ownership->pattern, path) : !is_system_binary(path);

        ownership->binaries[mapping] = own ? OWN : FOREIGN;
    }
    return ownership->binaries[mapping] == FOREIGN;
}

static bool is_managed_runtime(const char *name)
{
    size_t length = strcspn(name, "./!");

    return name[length] &&
           is_one_of(name, length,
                     "java javax jakarta jdk sun kotlin kotlinx scala android androidx dalvik libcore "
                     "System Microsoft Newtonsoft Swashbuckle");
}

static bool is_known_library(const char *name)
{
    size_t first = strcspn(name, "./");
    struct name_part package = name_find_package(name, "");

    if (name[first] && is_one_of(name, first, "com org io ch"))
        return is_one_of(name + first + 1, strcspn(name + first + 1, "./"),
                         "sun google fasterxml zaxxer mysql apache springframework eclipse hibernate slf4j "
                         "junit openjdk postgresql jetbrains netty grpc micrometer opentelemetry qos "
                         "android vertx prometheus codahale yammer xerial scalatest scalacheck");
    if (text_starts_with(name, "std::") &&
        strstr(name, " const::")) /* a lambda in a method, not a return type */
        return true;
    if (package.length && strchr(":<", name[package.start + package.length]))
        return is_one_of(name + package.start, package.length,
                         "std core alloc hashbrown tokio __gnu_cxx __cxxabiv1 boost absl tcmalloc");
    return is_managed_runtime(name) || text_starts_with(name, "__") || text_starts_with(name, "_IO_") ||
           text_starts_with(name, "_dl_") || strstr(name, "@GLIBC") || text_starts_with(name, "pthread_") ||
           text_ends_with(name, "_[k]") || text_starts_with(name, "operator new") ||
           text_starts_with(name, "operator delete") || text_starts_with(name, "x_cgo_") ||
           is_one_of(name, strlen(name),
                     "_start start_thread clone clone3 malloc calloc realloc free _int_malloc _int_free "
                     "memcpy memmove memset memcmp strlen strcmp new_do_write crosscall2 systrim sysmalloc "
                     "unlink_chunk tcache_get tcache_put malloc_consolidate "
                     /* Go's assembly has some symbols without a package. */
                     "aeshashbody callRet cmpbody countbody gcWriteBarrier gogo gosave_systemstack_switch "
                     "indexbody indexbytebody memeqbody");
}

/* Someone who works on one of these has files to show for it, so only frames without one are asked. */
static bool is_popular_dependency(const char *name)
{
    struct name_part package = name_find_package(name, "");
    const char *start = name + package.start;

    if (package.length && strchr(":<", start[package.length]))
        return is_one_of(start, MIN(package.length, strcspn(start, "_")),
                         "actix axum backtrace crossbeam futures h2 hyper mio pprof rand rayon regex rustls "
                         "serde tokio tonic tower tracing warp") ||
               is_one_of(start, package.length, "parking_lot parking_lot_core ppv_lite86 scoped_tls");
    if (*name == '<') /* a method of one of Rust's own types */
        return is_one_of(name + 1, strcspn(name + 1, ">"),
                         "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize");

    const char *vendor = strstr(name, "/vendor/");

    return (vendor && vendor < start + package.length) ||
           (name[strcspn(name, "/")] &&
            is_one_of(name, strcspn(name, "/"),
                      "vendor golang_org golang.org google.golang.org go.opentelemetry.io go.uber.org")) ||
           (name[strcspn(name, "./")] && is_one_of(name, strcspn(name, "./"), "akka okhttp3 sbt scoverage"));
}

/* On the JVM every class has a file's name, so that shows nothing. */
static bool is_library_in(const char *name, const char *file)
{
    return is_known_library(name) || (jvm_is_source(file) && is_popular_dependency(name));
}

/* What a profiler puts where it has no function; Austin's P12 and T34 are a process and a thread. */
static bool is_placeholder(const char *name)
{
    return !*name || text_equal(name, "[unknown]") || text_ends_with(name, "<no-symbol>") ||
           (strchr("PT", *name) && strlen(name) > 3 && !name[1 + strspn(name + 1, "0123456789:")]);
}

static void survey(struct ownership *ownership)
{
    const struct profile *profile = ownership->profile;

    if (ownership->surveyed)
        return;

    bool *seen = xcalloc(intern_count(&profile->strings), sizeof *seen);

    ownership->surveyed = true;
    for (uint32_t i = 0; i < intern_count(&profile->functions); i++) {
        const struct function *function = profile_function(profile, i);
        const char *name = profile_string(profile, function->name),
                   *file = profile_string(profile, function->file);
        enum standing standing = judge_file(ownership, function->file);

        if (standing == NO_FILE || jvm_is_source(file))
            ownership->managed = ownership->managed || is_managed_runtime(name);
        if (standing == NO_FILE || seen[function->file])
            continue;
        seen[function->file] = true; /* one function speaks for its file */
        ownership->files_decide |= origin_is_go(file);
        if (standing == OWN_GO || (standing == OWN && !is_library_in(name, file))) {
            struct name_part package = name_find_package(name, file);

            ownership->files_decide = true;
            if (package.length)
                intern(&ownership->own_packages, name + package.start, package.length);
        }
    }
    free(seen);
}

static bool guess_without_file(struct ownership *ownership, const char *name)
{
    struct name_part package = name_find_package(name, "");
    char after = name[package.start + package.length];

    survey(ownership);
    if (ownership->files_decide)
        return package.length &&
               intern_find(&ownership->own_packages, name + package.start, package.length) != NONE;
    if (is_known_library(name) || is_popular_dependency(name) || is_placeholder(name))
        return false;
    if (ownership->managed)
        return package.length && after != ':' && after != '<';
    return !(package.length && after == '.' && origin_starts_standard(name));
}

static bool guess_from_name(struct ownership *ownership, const char *name)
{
    struct spelled_place place = spelled_place_read(name);
    bool own;

    survey(ownership);
    if (*place.binary)
        own = !ownership->managed && !is_system_binary(place.binary) && guess_without_file(ownership, name);
    else if (origin_is_unknown(place.file))
        own = guess_without_file(ownership, place.function);
    else
        own = !is_library_file(place.file) &&
              (text_ends_with(place.file, ".py") ||
               (!is_known_library(place.function) && !is_popular_dependency(place.function)));
    spelled_place_free(&place);
    return own;
}

static bool decide(struct ownership *ownership, const struct function *function, uint32_t mapping)
{
    const char *name = profile_string(ownership->profile, function->name);
    const char *file = profile_string(ownership->profile, function->file);
    enum standing standing = judge_file(ownership, function->file);

    if (ownership->pattern)
        return standing == OWN || pattern_matches(ownership->pattern, name);
    switch (standing) {
    case OWN_GO:
        return true;
    case STANDARD_SHAPE: /* a package of the user's would be named after its module */
        return strchr(name, '.') && !origin_starts_standard(name);
    case NO_FILE:
        return !in_foreign_binary(ownership, mapping) && guess_from_name(ownership, name);
    case OWN: /* Python's __init__ is not the C library's; for .NET, the file is the assembly */
        return text_ends_with(file, ".py") || (!in_foreign_binary(ownership, mapping) &&
                                               !is_library_in(name, file) && !is_managed_runtime(file));
    default:
        return false;
    }
}

bool ownership_of_function(struct ownership *ownership, uint32_t function, uint32_t mapping)
{
    if (ownership->functions[function] == UNDECIDED)
        ownership->functions[function] =
            decide(ownership, profile_function(ownership->profile, function), mapping) ? OWN : FOREIGN;
    return ownership->functions[function] == OWN;
}

bool ownership_of_address(struct ownership *ownership, uint32_t mapping)
{
    if (mapping == NONE || in_foreign_binary(ownership, mapping))
        return false;
    if (ownership->pattern)
        return true;
    survey(ownership);
    return !ownership->files_decide && !ownership->managed;
}
