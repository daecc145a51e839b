#include "format/jfr/names.h"

#include <ctype.h>

#define UNKNOWN_METHOD "[unknown]"
#define VIRTUAL_THREAD "<virtual>"
#define KERNEL "[kernel.kallsyms]"
/* What async-profiler gives to functions that are not Java's. Their class is their library. */
#define NATIVE_DESCRIPTOR "()L;"
#define KERNEL_DESCRIPTOR "(Lk;)L;"

struct method {
    uint32_t function, mapping;
    bool is_missing;
};

struct jfr_meaning {
    enum use { UNUSED, AS_STACK, AS_METHOD, AS_THREAD, AS_CLASS } use;
    union {
        struct jfr_stack stack;
        struct method method;
        struct jfr_thread thread;
        uint32_t class;
    };
};

void jfr_names_begin(struct jfr_names *names, struct jfr_values *values)
{
    free(names->meanings);
    names->meanings = xcalloc(values->constants.count, sizeof *names->meanings);
    names->values = values;
}

void jfr_names_free(struct jfr_names *names)
{
    intern_free(&names->libraries);
    array_free(&names->class);
    array_free(&names->text);
    array_free(&names->frames);
    free(names->meanings);
}

/* Where the meaning of a value is kept; in `spare`, if it is no constant. */
static struct jfr_meaning *meaning_of(struct jfr_names *names, struct jfr_value value,
                                      struct jfr_meaning *spare)
{
    uint32_t constant = jfr_constant(names->values, value);

    spare->use = UNUSED;
    return constant == NONE ? spare : &names->meanings[constant];
}

/* Leaves it in names->class, as the JVM spells it. */
static const char *read_class(struct jfr_names *names, struct jfr_value class)
{
    struct jfr_object object;

    jfr_follow(names->values, class, &object);
    return jfr_text(names->values, object.of[JFR_NAME], &names->class);
}

static void replace_all(text_buffer *text, char from, char to)
{
    array_each (at, text)
        if (*at == from)
            *at = to;
}

static uint32_t mapping_of(struct jfr_names *names, const char *library)
{
    struct profile *profile = names->builder->profile;
    /* The first mapping stands for the program, which a recording does not name. */
    const char *files[] = {"", library};
    uint32_t mapping = NONE;

    for (size_t i = 0; *library && i < COUNT_OF(files); i++) {
        mapping = intern_string(&names->libraries, files[i]);
        if (mapping == profile->mappings.count)
            array_push(&profile->mappings, (struct mapping){.file = builder_string(names->builder, files[i]),
                                                            .has_functions = true});
    }
    return mapping;
}

/* The JVM makes classes for lambdas and method handles, and ends their names with a number. */
static bool is_generated(const char *class)
{
    for (const char *at = class; (at = strpbrk(at, "/.+")); at++)
        if (isdigit((unsigned char)at[1]))
            return true;
    return strstr(class, "$$Lambda");
}

/* A recording names no files, but compilers name a class after its file: a/B$C lies in a/B.java. */
static uint32_t file_of(struct jfr_names *names, const char *class)
{
    const char *slash = strrchr(class, '/'), *base = slash ? slash + 1 : class;
    text_buffer *file = &names->text;

    if (!*base || *base == '$' || is_generated(class))
        return EMPTY_STRING;
    file->count = 0;
    text_append(file, class, (size_t)(base - class) + strcspn(base, "$"));
    replace_all(file, '.', '/');

    bool is_kotlin = text_ends_with(text_of(file), "Kt"); /* the class of a file's own functions */

    file->count -= is_kotlin ? strlen("Kt") : 0;
    text_add(file, is_kotlin ? ".kt" : ".java");
    return builder_string(names->builder, text_of(file));
}

static struct method read_method(struct jfr_names *names, struct jfr_value value)
{
    struct jfr_object object;
    struct function function = {0};
    struct method method = {.mapping = NONE};

    jfr_follow(names->values, value, &object);

    const char *class = read_class(names, object.of[JFR_CLASS]);
    const char *descriptor = jfr_text(names->values, object.of[JFR_DESCRIPTOR], &names->text);
    bool is_kernel = text_equal(descriptor, KERNEL_DESCRIPTOR);

    if (is_kernel || text_equal(descriptor, NATIVE_DESCRIPTOR)) {
        method.mapping = mapping_of(names, is_kernel ? KERNEL : class);
        names->class.count = 0;
    } else {
        function.file = file_of(names, class);
        replace_all(&names->class, '/', '.');
    }
    if (*jfr_text(names->values, object.of[JFR_NAME], &names->text))
        text_join(&names->class, ".", text_of(&names->text));
    method.is_missing = !names->class.count;
    function.name = function.system_name =
        builder_string(names->builder, method.is_missing ? UNKNOWN_METHOD : text_of(&names->class));
    method.function = builder_function(names->builder, function);
    return method;
}

static struct method method_of(struct jfr_names *names, struct jfr_value value)
{
    struct jfr_meaning spare, *meaning = meaning_of(names, value, &spare);

    if (meaning->use != AS_METHOD)
        *meaning = (struct jfr_meaning){AS_METHOD, .method = read_method(names, value)};
    return meaning->method;
}

static struct jfr_stack read_stack(struct jfr_names *names, struct jfr_value value)
{
    struct jfr_values *values = names->values;
    struct jfr_object object;
    /* The key 0 says that none was taken. */
    struct jfr_stack stack = {.is_incomplete =
                                  !jfr_follow(values, value, &object) && jfr_number(values, value)};
    struct jfr_value frames = object.of[JFR_FRAMES];
    struct jfr_bytes bytes = {frames.at, values->end, false};

    stack.is_truncated = jfr_number(values, object.of[JFR_TRUNCATED]);
    names->frames.count = 0;
    for (size_t left = frames.field ? jfr_count(&bytes) : 0; left && !bytes.is_spoilt; left--) {
        if (frames.field->is_pooled) {
            struct jfr_field item = {frames.field->type, .is_pooled = true};

            jfr_follow(values, (struct jfr_value){&item, bytes.at}, &object);
            jfr_varint(&bytes);
        } else {
            jfr_take_object(values, frames.field->type, &bytes, &object);
        }

        struct method method = method_of(names, object.of[JFR_METHOD]);
        int64_t number = jfr_number(values, object.of[JFR_LINE]);
        struct line line = {method.function, .number = (int32_t)CLAMP(number, 0, INT32_MAX)};

        stack.is_incomplete |= method.is_missing;
        array_push(&names->frames, builder_location(names->builder, method.mapping, 0, &line, 1));
    }
    stack.stack = builder_stack(names->builder, names->frames.items, names->frames.count);
    return stack;
}

struct jfr_stack jfr_names_stack(struct jfr_names *names, struct jfr_value stack)
{
    struct jfr_meaning spare, *meaning = meaning_of(names, stack, &spare);

    if (meaning->use != AS_STACK)
        *meaning = (struct jfr_meaning){AS_STACK, .stack = read_stack(names, stack)};
    return meaning->stack;
}

static struct jfr_thread read_thread(struct jfr_names *names, struct jfr_value value)
{
    struct jfr_values *values = names->values;
    struct jfr_object object;

    jfr_follow(values, value, &object);

    bool is_virtual = jfr_number(values, object.of[JFR_VIRTUAL]);
    const char *name = jfr_text(values, object.of[JFR_NAME], &names->text);

    if (!*name)
        name = is_virtual ? VIRTUAL_THREAD : jfr_text(values, object.of[JFR_OS_NAME], &names->text);
    return (struct jfr_thread){builder_string(names->builder, name),
                               is_virtual ? 0 : (uint32_t)jfr_number(values, object.of[JFR_ID])};
}

struct jfr_thread jfr_names_thread(struct jfr_names *names, struct jfr_value thread)
{
    struct jfr_meaning spare, *meaning = meaning_of(names, thread, &spare);

    if (meaning->use != AS_THREAD)
        *meaning = (struct jfr_meaning){AS_THREAD, .thread = read_thread(names, thread)};
    return meaning->thread;
}

/* An array of bytes is [B, and one of arrays of strings is [[Ljava/lang/String; */
static uint32_t spell_class(struct jfr_names *names, const char *class)
{
    static const char codes[] = "BCDFIJSZ";
    static const char *const primitives[] = {"byte", "char", "double", "float",
                                             "int",  "long", "short",  "boolean"};
    size_t dimensions = strspn(class, "[");
    const char *item = class + dimensions, *code = dimensions && *item ? strchr(codes, *item) : NULL;
    text_buffer *text = &names->text;

    text->count = 0;
    if (code)
        text_add(text, primitives[code - codes]);
    else if (dimensions && *item == 'L')
        text_append(text, item + 1, strcspn(item + 1, ";"));
    else
        text_add(text, item);
    replace_all(text, '/', '.');
    while (dimensions--)
        text_add(text, "[]");
    return builder_string(names->builder, text_of(text));
}

uint32_t jfr_names_class(struct jfr_names *names, struct jfr_value class)
{
    if (!class.field)
        return EMPTY_STRING;

    struct jfr_meaning spare, *meaning = meaning_of(names, class, &spare);

    if (meaning->use != AS_CLASS)
        *meaning = (struct jfr_meaning){AS_CLASS, .class = spell_class(names, read_class(names, class))};
    return meaning->class;
}
