#include "format/bpftrace/frames.h"

#include <ctype.h>
#include <fnmatch.h>

#include "format/text_reading.h"

#define KERNEL "[kernel.kallsyms]"

/* [ADDRESS ][[inlined] ]NAME[+OFFSET][@FILE:LINE][ (OBJECT)], or only an address. */
struct frame {
    uint64_t address;
    const char *name, *file, *object;
    int32_t line;
};

/* Where stacks begin. */
static const char *const kernel_roots[] = {"entry_SYS*",   "entry_INT80*",  "do_syscall_64", "asm_*",
                                           "ret_from_*",   "*_startup_64*", "do_idle",       "el[01]*_sync*",
                                           "el[01]*_irq*", "system_call*",  "*page_fault"};
static const char *const program_roots[] = {"_start",       "__libc_start*", "main",
                                            "start_thread", "*clone3",       "runtime.goexit*"};

static bool is_all(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

static bool is_address(const char *text)
{
    return is_all(text + (text_starts_with(text, "0x") ? 2 : 0), HEX_DIGITS);
}

bool bpftrace_is_frame(const char *line)
{
    const char *plus = strrchr(line, '+');

    return isblank((unsigned char)*line) || is_address(line) || (plus && is_all(plus + 1, DIGITS));
}

/* Only the perf mode has these two. A path may have parentheses too, as in "(/bin/shop (deleted))". */
static char *cut_address_and_object(char *text, struct frame *frame)
{
    size_t digits = strspn(text, HEX_DIGITS);

    if (digits < 4 || text[digits] != ' ' || strcspn(text, DIGITS) >= digits)
        return text;
    frame->address = strtoull(text, NULL, 16);
    text += digits + 1;

    char *path = strstr(text, " (/"), *open = path;

    for (char *at = text; !path && (at = strstr(at, " (")); at++)
        open = at;
    if (open && text_ends_with(open, ")")) {
        open[strlen(open) - 1] = '\0';
        *open = '\0';
        frame->object = text_equal(open + 2, "[unknown]") || text_equal(open + 2, "inlined") ? "" : open + 2;
    }
    return text;
}

static struct frame parse(char *text)
{
    struct frame frame = {.file = "", .object = ""};

    text = cut_address_and_object(text, &frame);
    if (text_starts_with(text, "[inlined] "))
        text += strlen("[inlined] ");

    char *at = strchr(text, '@'), *colon = at ? strrchr(at, ':') : NULL;

    if (colon && is_all(colon + 1, DIGITS)) {
        frame.line = (int32_t)MIN(strtoll(colon + 1, NULL, 10), INT32_MAX);
        frame.file = at + 1;
        *colon = *at = '\0';
    }

    char *plus = strrchr(text, '+');

    if (plus && plus > text && is_address(plus + 1)) {
        *plus = '\0';
    } else if (is_address(text) && strpbrk(text, DIGITS)) {
        frame.address = strtoull(text, NULL, 16);
        text += strlen(text);
    }
    frame.name = text;
    return frame;
}

int bpftrace_frames_side(const struct bpftrace_frames *frames, uint32_t line)
{
    char *copy = xstrdup(intern_item(&frames->lines, line));
    struct frame frame = parse(copy);
    int side = !frame.address ? 0 : frame.address >> 56 == 0xff ? 1 : -1;

    for (size_t i = 0; i < COUNT_OF(kernel_roots) && !side; i++)
        side = fnmatch(kernel_roots[i], frame.name, 0) == 0;
    for (size_t i = 0; i < COUNT_OF(program_roots) && !side; i++)
        side = -(fnmatch(program_roots[i], frame.name, 0) == 0);
    free(copy);
    return side;
}

static uint32_t find_mapping(struct bpftrace_frames *frames, const char *object)
{
    struct profile *profile = frames->builder->profile;
    uint32_t file = builder_string(frames->builder, object);
    uint32_t index = intern(&frames->objects, &file, sizeof file);

    if (index == profile->mappings.count)
        array_push(&profile->mappings, (struct mapping){.file = file, .has_functions = true});
    return index;
}

static uint32_t locate(struct bpftrace_frames *frames, struct frame frame, bool is_kernel)
{
    struct builder *builder = frames->builder;
    char *address = *frame.name ? NULL : xformat("0x%llx", (unsigned long long)frame.address);
    uint32_t name = builder_string(builder, address ? address : frame.name);
    struct function function = {name, name, builder_string(builder, frame.file), 0};
    struct line line = {.function = builder_function(builder, function), .number = frame.line};

    frames->nameless += address != NULL;
    free(address);
    /* The first mapping is the program's, but these stacks may be of any number of programs. */
    find_mapping(frames, "");
    return builder_location(builder, find_mapping(frames, is_kernel ? KERNEL : frame.object), frame.address,
                            &line, 1);
}

uint32_t bpftrace_frames_locate(struct bpftrace_frames *frames, uint32_t line, bool is_kernel)
{
    uint32_t index = intern_pair(&frames->located, line, is_kernel);

    if (index == frames->locations.count) {
        char *copy = xstrdup(intern_item(&frames->lines, line));
        uint32_t location = locate(frames, parse(copy), is_kernel);

        array_push(&frames->locations, location);
        free(copy);
    }
    return frames->locations.items[index];
}

void bpftrace_frames_free(struct bpftrace_frames *frames)
{
    intern_free(&frames->lines);
    intern_free(&frames->objects);
    intern_free(&frames->located);
    array_free(&frames->locations);
}
