#include "stream/gzip_fast.h"

#ifdef HAVE_ISAL

#include <isa-l/igzip_lib.h>
#include <pthread.h>

#include "base/library.h"

#define ISAL_FUNCTIONS(X) X(isal_inflate_init) X(isal_inflate)

static struct {
    ISAL_FUNCTIONS(LIBRARY_MEMBER)
} lib;
static const struct library_symbol symbols[] = {ISAL_FUNCTIONS(LIBRARY_SYMBOL)};
static struct library library = {FILE_OF_ISAL, PACKAGE_OF_ISAL, symbols, COUNT_OF(symbols), NULL};

/* ISA-L loses its place in a header that comes in pieces. */
#define USUAL_HEADER 1024

struct inflater {
    struct stream packed;
    bool in_member;
    struct inflate_state state;
};

static void load_library(void)
{
    library_load(&library, &(struct error){0});
}

/* Of the flags, zlib checks these and ISA-L may not: a checksum of the header, and the reserved ones. */
static bool has_plain_header(const struct stream *packed)
{
    enum { FLAGS = 3, CHECKED_FLAGS = 0xe2 };

    return stream_available(packed) > FLAGS && !(packed->at[FLAGS] & CHECKED_FLAGS);
}

static bool give_up(struct error *err)
{
    return error_set(err, "cut off or corrupt gzip data");
}

static bool read_inflated(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                          struct error *err)
{
    struct inflater *inflater = context;
    struct inflate_state *state = &inflater->state;
    struct stream *packed = &inflater->packed;

    packed->progress = progress;
    for (*got = 0; !*got;) {
        if (!stream_want(packed, USUAL_HEADER, err))
            return false;
        if (!inflater->in_member) {
            if (!stream_available(packed)) {
                *packed->is_unproven = false;
                return true;
            }
            if (!has_plain_header(packed))
                return give_up(err);
            lib.isal_inflate_init(state);
            state->crc_flag = ISAL_GZIP;
            inflater->in_member = true;
        }
        state->next_in = (uint8_t *)packed->at;
        state->avail_in = (uint32_t)stream_available(packed);
        state->next_out = into;
        state->avail_out = STREAM_CHUNK;
        if (lib.isal_inflate(state) != ISAL_DECOMP_OK)
            return give_up(err);
        *got = STREAM_CHUNK - state->avail_out;
        if (!*got && state->next_in == packed->at && state->block_state != ISAL_BLOCK_FINISH)
            return give_up(err);
        packed->at = state->next_in;
        inflater->in_member = state->block_state != ISAL_BLOCK_FINISH;
    }
    return true;
}

static void close_inflated(void *context)
{
    stream_close(&((struct inflater *)context)->packed);
    free(context);
}

bool gzip_fast_wrap(struct stream *stream)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load_library);
    if (!library.handle)
        return false;

    struct inflater *inflater = xreallocarray(NULL, 1, sizeof *inflater);

    inflater->in_member = false;
    *stream->is_unproven = true;
    stream_wrap(stream, &inflater->packed, (struct stream_source){read_inflated, close_inflated, inflater});
    return true;
}

#else

bool gzip_fast_wrap(struct stream *stream)
{
    return false;
}

#endif
