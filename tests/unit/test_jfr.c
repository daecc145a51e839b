/* Made-up JFR recordings, for async-profiler's modes, for what is rare, and for damage. */
#include "format/jfr/chunk.h"
#include "format/reader.h"
#include "profile/meaning.h"
#include "profile/time.h"
#include "support.h"

/* An id, a name, and fields: NAME:TYPE, with * for a key into a pool, [ for an array, or ~ for milliseconds.
 */
static const char *const types[] = {
    "20 jdk.types.StackTrace frames:21[ truncated:5",
    "21 jdk.types.StackFrame lineNumber:3 method:22*",
    "22 jdk.types.Method name:24* descriptor:4 type:23*",
    "23 java.lang.Class name:4",
    "24 jdk.types.Symbol string:4",
    "25 java.lang.Thread osName:4 osThreadId:2 javaName:4 virtual:5",
    "26 jdk.types.ThreadState name:4",
    "27 Loop inner:27",
    "2 long",
    "3 int",
    "4 java.lang.String",
    "5 boolean",
    "40 jdk.ExecutionSample startTime:2 stackTrace:20* sampledThread:25* state:26*",
    "41 profiler.WallClockSample startTime:2 stackTrace:20* state:26* samples:3",
    "42 jdk.ObjectAllocationSample startTime:2 stackTrace:20* eventThread:25* objectClass:23* weight:2",
    "43 jdk.ObjectAllocationInNewTLAB startTime:2 stackTrace:20* allocationSize:2 tlabSize:2",
    "44 jdk.ObjectAllocationOutsideTLAB startTime:2 stackTrace:20* allocationSize:2",
    "45 jdk.JavaMonitorEnter startTime:2 stackTrace:20* duration:2",
    "46 jdk.ThreadPark startTime:2 stackTrace:20* duration:2~",
    "47 profiler.LiveObject startTime:2 stackTrace:20* allocationSize:2",
    "48 profiler.Malloc startTime:2 stackTrace:20* size:2",
    "49 jdk.ActiveSetting id:2 name:4 value:4",
    "50 jdk.ActiveRecording id:2",
    "51 jdk.InitialEnvironmentVariable key:4 value:4",
    "52 jdk.DataLoss startTime:2",
};

/* Stack 1 is a/B.f at line 7. Stack 2 is the kernel, under libc, under that. */
#define POOLS                                                                                                \
    "1 0 0 0 1 6  24 3 1 'f 2 'read 3 'sys_read  23 4 1 'a/B$C 2 'libc.so.6 3 '[[B 4 '[La/B;"                \
    "  22 3 1 1 '()V 1 2 2 '()L; 2 3 3 '(Lk;)L; 0  20 2 1 1 7 1 0 2 3 0 3 0 2 7 1 0"                         \
    "  25 2 1 'os 11 'main 0 2 x00 0 x01 1  26 3 0 'STATE_DEFAULT 1 'STATE_RUNNABLE 2 'STATE_SLEEPING|"
#define PROFILER "49 50 'version '3.0|"
#define F "a.B$C.f:7"

enum { START = 1000000, TICKS_PER_NANO = 2 };

static text_buffer made;

static void add_varint(text_buffer *bytes, uint64_t number)
{
    for (int i = 0; i < 8 && number >= 0x80; i++, number >>= 7)
        array_push(bytes, (char)(number | 0x80));
    array_push(bytes, (char)number);
}

static void add_string(text_buffer *bytes, const char *text)
{
    add_varint(bytes, 3);
    add_varint(bytes, strlen(text));
    text_add(bytes, text);
}

/* Takes the body. The size is padded to four bytes. */
static void add_record(text_buffer *body)
{
    for (int i = 0; i < 4; i++)
        array_push(&made, (char)(((body->count + 4) >> 7 * i & 0x7f) | (i < 3 ? 0x80 : 0)));
    text_append(&made, body->items, body->count);
    array_free(body);
}

/* Records end with a bar. Their words are numbers, 'strings, and bytes such as x0f. */
static void add_records(const char *text)
{
    string_list records = text_split(text, "|");

    array_each (record, &records) {
        string_list words = text_split(*record, " ");
        text_buffer body = {0};

        array_each (word, &words)
            if (**word == '\'')
                add_string(&body, *word + 1);
            else if (**word == 'x')
                array_push(&body, (char)strtol(*word + 1, NULL, 16));
            else
                add_varint(&body, (uint64_t)strtoll(*word, NULL, 10));
        add_record(&body);
        string_list_free(&words);
    }
    string_list_free(&records);
}

struct tree {
    struct interner strings;
    text_buffer bytes;
};

/* The tag, then keys and values, separated by spaces. */
static void add_element(struct tree *tree, char *text, size_t children)
{
    string_list words = text_split(text, " ");

    for (size_t i = 0; i < words.count; i++) {
        add_varint(&tree->bytes, intern_string(&tree->strings, words.items[i]));
        if (!i)
            add_varint(&tree->bytes, words.count / 2);
    }
    add_varint(&tree->bytes, children);
    string_list_free(&words);
    free(text);
}

static void add_metadata(void)
{
    struct tree tree = {0};
    text_buffer body = {0};

    add_element(&tree, xstrdup("root"), 1);
    add_element(&tree, xstrdup("metadata"), COUNT_OF(types));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        string_list words = text_split(types[i], " :");

        add_element(&tree, xformat("class id %s name %s", words.items[0], words.items[1]),
                    words.count / 2 - 1);
        for (size_t at = 2; at < words.count; at += 2) {
            char *mark;
            long type = strtol(words.items[at + 1], &mark, 10);

            add_element(&tree,
                        xformat("field name %s class %ld constantPool %s dimension %d", words.items[at], type,
                                *mark == '*' ? "true" : "false", *mark == '['),
                        *mark == '~');
            if (*mark == '~')
                add_element(&tree, xstrdup("annotation value MILLISECONDS"), 0);
        }
        string_list_free(&words);
    }
    text_append(&body, "\0\0\0", 4);
    add_varint(&body, intern_count(&tree.strings));
    for (uint32_t i = 0; i < intern_count(&tree.strings); i++)
        add_string(&body, intern_item(&tree.strings, i));
    text_append(&body, tree.bytes.items, tree.bytes.count);
    add_record(&body);
    intern_free(&tree.strings);
    array_free(&tree.bytes);
}

static void set_header(size_t chunk, size_t place, uint64_t number)
{
    for (size_t i = 0; i < 8; i++)
        made.items[chunk + 8 * place + i] = (char)(number >> (56 - 8 * i));
}

/* It lasts 1000 ns. Returns where it begins. */
static size_t add_chunk(const char *records)
{
    size_t chunk = made.count;

    text_append(&made, (char[68]){'F', 'L', 'R', 0, 0, 2, 0, 1, [67] = 1}, 68);
    add_metadata();
    add_records(records);

    uint64_t header[] = {made.count - chunk, 68, 68, START, 1000, 0, TICKS_PER_NANO * 1000000000ULL};

    for (size_t i = 0; i < COUNT_OF(header); i++)
        set_header(chunk, 1 + i, header[i]);
    return chunk;
}

static struct profile *read_bytes(const char *bytes, size_t size, struct error *err)
{
    struct stream stream = stream_over_memory(bytes, size);
    struct profile *profile = NULL;

    reader_read((struct reading){.name = "t", .stream = &stream}, &profile, err);
    stream_close(&stream);
    return profile;
}

static struct profile *read_made(void)
{
    struct error err;
    struct profile *profile = read_bytes(made.items, made.count, &err);

    array_free(&made);
    require_ok(profile, &err);
    return profile;
}

static void describe_sample(text_buffer *text, const struct profile *profile, size_t index)
{
    struct label_set labels = profile_labels(profile, profile->samples.items[index].labels);
    struct stack stack = profile_stack(profile, profile->samples.items[index].stack);

    text_join(text, ", ", "");
    for (uint32_t i = 0; i < stack.depth; i++) {
        struct line line = profile_location(profile, stack.locations[i])->lines[0];

        text_addf(text, "%s:%d ", profile_string(profile, profile_function(profile, line.function)->name),
                  line.number);
    }
    if (profile_time(profile, index) != NO_TIME)
        text_addf(text, "@%lld", (long long)profile_time(profile, index) - START);
    for (uint32_t type = 0; type < profile->types.count; type++)
        if (profile_values(profile, index)[type])
            text_addf(text, " %s=%lld", profile_type_name(profile, type),
                      (long long)profile_values(profile, index)[type]);
    array_each (label, &labels)
        if (label->text == NONE)
            text_addf(text, " (%lld)", (long long)label->number);
        else
            text_addf(text, " (%s)", profile_string(profile, label->text));
}

/* The samples, as "leaf:line @time type=value (label)", and warnings; or the error. */
static char *outcome(void)
{
    struct error err;
    struct profile *profile = read_bytes(made.items, made.count, &err);
    text_buffer text = {0};

    array_free(&made);
    if (!profile)
        return xstrdup(err.message);
    for (size_t i = 0; i < profile->samples.count; i++)
        describe_sample(&text, profile, i);
    array_each (warning, &profile->warnings)
        text_join(&text, "; ", *warning);
    profile_free(profile);
    return text_take(&text);
}

static char *outcome_of(const char *records)
{
    add_chunk(records);
    return outcome();
}

#define DEFAULT_IS(type) "; t: has no CPU samples of the type \"samples\", so \"" type "\" is the default"

static void samples_have_times_threads_and_lines(void **state)
{
    assert_owned_equal(outcome_of("40 10 1 1 1|51 'TOKEN 'secret|99 1|40 -8 2 2 1|" POOLS),
                       F " @5 samples=1 (main) (11), sys_read:0 read:0 " F " @-4 samples=1 (<virtual>)");
}

static void frames_have_files_or_libraries(void **state)
{
    add_chunk(POOLS "40 0 2 1 1");

    struct session *session = test_session_on(read_made());

    assert_owned_contains(test_output(session, "raw"), "a.B$C.f a/B.java:7");
    assert_owned_contains(test_output(session, "raw"), "libc.so.6");
    test_run(session, "mine");
    assert_stacks(session, "a.B$C.f 1");
    test_session_free(session);
}

static void strings_come_in_every_encoding(void **state)
{
    static const char *const names[][2] = {
        {"x05 2 x66 xfc", "fü"}, {"x04 3 252 55349 56499", "ü𝒳"}, {"x03 6 xed xa0 xb5 xed xb2 xb3", "𝒳"},
        {"x02 9", "pooled"},     {"x03 2 x66 x00", "f" TEXT_NUL},
    };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *records = xformat("1 0 0 0 0 2 24 1 1 %s 4 1 9 'pooled|" POOLS "40 0 1 0 1", names[i][0]);
        char *expected = xformat("a.B$C.%s:7 @0 samples=1", names[i][1]);

        assert_owned_equal(outcome_of(records), expected);
        free(expected);
        free(records);
    }
}

static void each_chunk_has_its_own_pools(void **state)
{
    add_chunk(POOLS "40 0 1 0 1");
    add_chunk("1 0 0 0 0 1 24 1 1 'g|" POOLS "40 0 1 0 1");
    add_chunk("1 0 0 0 0 0|40 0 1 0 1");
    assert_owned_equal(outcome(),
                       F " @0 samples=1, a.B$C.g:7 @0 samples=1, @0 samples=1; t: the stack of 1 event "
                         "is missing from the recording, wholly or in part");
}

static void allocation_counts_once(void **state)
{
    assert_owned_equal(outcome_of(POOLS "42 0 1 0 0 999|43 2 1 16 100|44 4 1 20"),
                       F " @1 alloc_samples=1 alloc_space=100, " F
                         " @2 alloc_samples=1 alloc_space=20" DEFAULT_IS("alloc_space"));
    assert_owned_equal(
        outcome_of(POOLS "42 8 1 1 3 5|44 4 1 20|42 6 1 1 4 7"),
        F " @4 alloc_samples=1 alloc_space=5 (main) (byte[][]) (11), " F
          " @3 alloc_samples=1 alloc_space=7 (main) (a.B[]) (first) (11)" DEFAULT_IS("alloc_space"));
}

static void a_large_first_allocation_is_doubted(void **state)
{
    add_chunk(POOLS "42 0 1 1 0 72|42 2 1 1 0 1|42 4 1 1 0 1|42 6 1 1 0 1|42 8 1 1 0 1");
    add_chunk(POOLS "42 10 1 1 0 1|42 12 1 1 0 1|42 14 1 1 0 1|42 16 1 1 0 1");
    assert_owned_contains(outcome(), "90.00% of alloc_space is each thread's first sample");
}

static void spans_are_in_their_fields_units(void **state)
{
    assert_owned_equal(outcome_of(POOLS "45 0 1 100|46 0 1 3|45 0 1 -2"),
                       F " @0 contentions=1 delay=50, " F " @0 parks=1 park=3000000" DEFAULT_IS(
                           "delay") "; t: left out 1 event with an impossible size or duration");
}

static void live_objects_and_malloc_are_apart(void **state)
{
    assert_owned_equal(outcome_of(POOLS "47 2 1 16|48 4 1 32"),
                       F "  inuse_samples=1 inuse_space=16, " F
                         " @2 malloc_samples=1 malloc_space=32" DEFAULT_IS("inuse_space"));
}

static void wall_samples_are_told_from_cpu(void **state)
{
    /* Version 4, whose later chunks have no settings. */
    add_chunk(POOLS PROFILER "49 50 'event 'cpu|49 40 'wall '20|40 0 1 0 0");
    add_chunk(POOLS "41 2 1 2 3");
    assert_owned_equal(outcome(), F " @0 samples=1, " F " @1 wall_samples=3 wall=60 (sleeping)");
    /* Version 3, with both. */
    assert_owned_equal(outcome_of(POOLS "40 0 1 0 0|40 2 1 0 1|" PROFILER "49 40 'wall '20"),
                       F " @0 samples=1, " F " @1 wall_samples=1 wall=20 (running)");
    /* Version 2 has the same state for both. */
    assert_owned_equal(outcome_of(POOLS PROFILER "49 50 'event 'wall|49 40 'interval '0|40 0 1 0 1"),
                       F " @0 wall_samples=1 wall=50000000 (running)" DEFAULT_IS("wall"));
    assert_owned_equal(outcome_of(POOLS PROFILER "49 50 'event 'cpu|40 0 1 0 1"), F " @0 samples=1");
    /* The JDK's are of the CPU in any state. */
    assert_owned_equal(outcome_of(POOLS "40 0 1 0 2"), F " @0 samples=1");
    /* Without an interval there is no time. */
    assert_owned_equal(outcome_of(POOLS "41 0 1 2 3"),
                       F " @0 wall_samples=3 (sleeping)" DEFAULT_IS("wall_samples"));
}

static void types_have_their_meaning(void **state)
{
    add_chunk(POOLS PROFILER
              "49 45 'enabled 'true|49 46 'enabled 'false|49 40 'wall '20|40 0 1 0 0|41 0 1 2 3");

    struct profile *profile = read_made();

    assert_true(profile_type_is(profile, 0, TYPE_CPU));
    assert_int_equal(profile->inputs.items[0].period, 10000000);
    assert_int_equal(meaning_counter(profile, profile_find_type(profile, "wall")), 1);
    assert_string_equal(
        profile_type_name(profile, meaning_counter(profile, profile_find_type(profile, "delay"))),
        "contentions");
    assert_int_equal(profile_find_type(profile, "park"), NONE);
    profile_free(profile);

    add_chunk(POOLS PROFILER "49 50 'event 'cache-misses|40 0 1 0 0");
    profile = read_made();
    assert_false(profile_type_is(profile, 0, TYPE_CPU));
    assert_string_equal(profile_string(profile, profile->period_type.name), "cache-misses");
    profile_free(profile);
}

static void what_skews_the_figures_is_said(void **state)
{
    assert_owned_contains(outcome_of(POOLS), "has no samples");
    assert_owned_contains(outcome_of(POOLS "40 0 1 0 1|52 0"), "the JVM lost events");
    assert_owned_contains(outcome_of("1 0 0 0 0 1 20 1 3 1 7 1 1|" POOLS "40 0 3 0 1|40 0 1 0 1"),
                          "1 of 2 stacks are truncated");
    add_chunk(POOLS "49 40 'period '10ms|40 0 1 0 1");
    add_chunk(POOLS "49 40 'period '20ms|40 0 1 0 1");
    assert_owned_contains(outcome(), "different rates, and each sample counts as one");
}

static void joined_recordings_are_an_input_each(void **state)
{
    enum { LATER = 1000000000 };

    add_chunk(POOLS "49 40 'period '10ms|40 0 1 0 1");
    set_header(add_chunk(POOLS "40 0 1 0 1"), 4, START + 1000);
    set_header(add_chunk(POOLS "49 40 'period '20ms|40 0 1 0 1"), 4, LATER);

    struct profile *profile = read_made();
    const struct input *inputs = profile->inputs.items;

    assert_int_equal(profile->inputs.count, 2);
    assert_int_equal(profile->duration_nanos, 3000);
    assert_int_equal(inputs[0].period, 10000000);
    assert_int_equal(inputs[1].period, 20000000);
    assert_int_equal(inputs[1].clock_start, LATER);
    assert_string_equal(profile_string(profile, inputs[1].name), "t (part 2)");
    assert_int_equal(profile->samples.items[1].input, 0);
    assert_int_equal(profile->samples.items[2].input, 1);
    profile_free(profile);
}

static void other_events_do_not_hide_that_samples_are_few(void **state)
{
    add_chunk(POOLS "40 0 1 0 1|45 0 2 100");

    struct session *session = test_session_on(read_made());

    assert_owned_contains(test_output(session, "findings"), "Only 1 sample,");
    test_session_free(session);
}

static void unfinished_chunks_give_what_was_flushed(void **state)
{
    add_chunk(POOLS "40 0 1 0 1");
    made.items[64] = 3;
    add_records("40 2 1 0 1");
    set_header(add_chunk(POOLS "40 4 1 0 1"), 3, 0);
    add_chunk(POOLS "40 6 1 0 1");
    assert_owned_equal(outcome(),
                       F " @0 samples=1, " F " @3 samples=1; t: the recording is unfinished; showing "
                         "the 1us that were written out in full");
    set_header(add_chunk(POOLS "40 0 1 0 1"), 3, 0);
    assert_owned_contains(outcome(), "JFR.dump");
}

static void cut_chunks_give_what_was_flushed(void **state)
{
    add_chunk("40 0 1 0 1|" POOLS "1 400 0 0 3 0|40 2 2 0 1|" POOLS);
    made.count--;
    assert_owned_equal(outcome(), F " @0 samples=1; t: the recording is cut off; showing the 200ns that were "
                                    "written out in full");
    add_chunk("40 0 1 0 1|" POOLS);
    made.count--;
    assert_owned_contains(outcome(), "cut off: this JFR recording");
}

static void damage_is_an_error(void **state)
{
    assert_owned_equal(
        outcome_of(POOLS "40 0 1"),
        "damaged JFR recording: chunk 1: an event of the type jdk.ExecutionSample is malformed");
    assert_owned_contains(outcome_of("1 0 0 0 0 1 24 2 1 'f"), "a pool of constants is malformed");
    assert_owned_contains(outcome_of("1 0 0 0 0 1 27 1 1 0"), "a pool of constants is malformed");
    assert_owned_contains(outcome_of("40 0 1 0 1"), "lacks its metadata or constants");
    assert_owned_contains(outcome_of(POOLS "48 0 1 9223372036854775807|48 0 1 1"), "64 bits");
    set_header(add_chunk(POOLS), 7, 0);
    assert_owned_contains(outcome(), "clock");
    add_chunk(POOLS);
    made.items[5] = 0;
    assert_owned_contains(outcome(), "version 0.1 of JFR");
}

static void no_cut_passes_in_silence(void **state)
{
    add_chunk(POOLS "40 0 1 0 1");

    size_t second = add_chunk(POOLS "1 0 0 0 3 0|40 2 1 0 1");

    for (size_t size = JFR_MAGIC_SIZE; size < made.count; size++) {
        struct profile *profile = read_bytes(made.items, size, &(struct error){0});

        assert_int_equal(profile != NULL, size >= second);
        assert_true(!profile || (profile->samples.count == 1 && profile->warnings.count == (size > second)));
        profile_free(profile);
    }
    array_free(&made);
}

static void a_large_constant_cannot_be_used_without_end(void **state)
{
    enum { METHODS = 2000 };
    text_buffer text = {0};

    text_addf(&text, "1 0 0 0 0 3 24 1 1 '%060000d 22 %d", 0, METHODS);
    for (int i = 1; i <= METHODS; i++)
        text_addf(&text, " %d 1 x01 0", i);
    text_addf(&text, " 20 1 1 %d", METHODS);
    for (int i = 1; i <= METHODS; i++)
        text_addf(&text, " 0 %d", i);
    text_add(&text, " 0|40 0 1 0 1");
    assert_owned_contains(outcome_of(text_of(&text)), "far more than it holds");
    array_free(&text);
}

static void many_samples_are_added_up_in_slices(void **state)
{
    enum { COUNT = 600000 };
    size_t chunk = add_chunk(POOLS);
    int64_t total = 0;

    for (uint64_t i = 0; i < COUNT; i++) {
        text_buffer body = {0};

        add_varint(&body, 40);
        add_varint(&body, i * 7919 % COUNT * TICKS_PER_NANO); /* events are in no order */
        text_append(&body, "\1\1\1", 3);
        add_record(&body);
    }
    set_header(chunk, 1, made.count);
    set_header(chunk, 5, COUNT);

    struct profile *profile = read_made();

    array_each (value, &profile->values)
        total += *value;
    assert_int_equal(total, COUNT);
    assert_in_range(profile->samples.count, 1000, 1200);
    profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_have_times_threads_and_lines),
        cmocka_unit_test(frames_have_files_or_libraries),
        cmocka_unit_test(strings_come_in_every_encoding),
        cmocka_unit_test(each_chunk_has_its_own_pools),
        cmocka_unit_test(allocation_counts_once),
        cmocka_unit_test(a_large_first_allocation_is_doubted),
        cmocka_unit_test(spans_are_in_their_fields_units),
        cmocka_unit_test(live_objects_and_malloc_are_apart),
        cmocka_unit_test(wall_samples_are_told_from_cpu),
        cmocka_unit_test(types_have_their_meaning),
        cmocka_unit_test(what_skews_the_figures_is_said),
        cmocka_unit_test(joined_recordings_are_an_input_each),
        cmocka_unit_test(other_events_do_not_hide_that_samples_are_few),
        cmocka_unit_test(unfinished_chunks_give_what_was_flushed),
        cmocka_unit_test(cut_chunks_give_what_was_flushed),
        cmocka_unit_test(damage_is_an_error),
        cmocka_unit_test(no_cut_passes_in_silence),
        cmocka_unit_test(a_large_constant_cannot_be_used_without_end),
        cmocka_unit_test(many_samples_are_added_up_in_slices),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
