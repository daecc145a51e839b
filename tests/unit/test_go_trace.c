/* Go execution traces: made-up ones for what a real program seldom does, and real ones cut short. */
#include "format/go_trace/event.h"
#include "format/reader.h"
#include "profile/events.h"
#include "stream/gzip.h"
#include "support.h"

enum {
    CREATE = 14,
    CREATE_SYSCALL,
    START,
    DESTROY,
    DESTROY_SYSCALL,
    STOP,
    BLOCK,
    UNBLOCK,
    SYSCALL_BEGIN,
    SYSCALL_END,
    SYSCALL_END_BLOCKED,
    STATUS,
    SWITCH = 45,
    SWITCH_DESTROY,
    CREATE_BLOCKED,
    STATUS_STACK,
};
/* The strings of every made-up generation. Stacks 1 and 2 are the functions with those numbers. */
enum { WAITER = 1, WAKER, CHANNEL, NETWORK, SLEEP, PREEMPTED };
enum { HEADER_SIZE = 16 };

static text_buffer made;
static uint64_t generation;

static void add_varint(text_buffer *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        array_push(bytes, (char)(number | 0x80));
    array_push(bytes, (char)number);
}

/* Its time is 0. Event types, letters and the numbers of events are all varints. */
static void add_batch(uint64_t thread, const uint64_t *numbers, size_t count)
{
    text_buffer data = {0};

    for (size_t i = 0; i < count; i++)
        add_varint(&data, numbers[i]);
    add_varint(&made, TRACE_BATCH);
    add_varint(&made, generation);
    add_varint(&made, thread);
    add_varint(&made, 0);
    add_varint(&made, data.count);
    text_append(&made, data.items, data.count);
    array_free(&data);
}

#define BATCH(thread, ...) add_batch(thread, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static void begin_trace(void)
{
    made.count = 0;
    generation = 7; /* as from a flight recorder */
    text_append(&made, "go 1.26 trace\0\0", HEADER_SIZE);
}

static void end_generation(void)
{
    static const char *const strings[] = {"waiter", "waker", "chan send", "network", "sleep", "preempted"};

    BATCH(0, TRACE_SYNC, TRACE_FREQUENCY, 1000000000);
    BATCH(0, TRACE_STACKS, TRACE_STACK, 1, 1, 0x10, WAITER, 0, 5, TRACE_STACK, 2, 1, 0x20, WAKER, 0, 6);
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        uint64_t numbers[16] = {TRACE_STRINGS, TRACE_STRING, i + 1, strlen(strings[i])};

        for (size_t at = 0; strings[i][at]; at++)
            numbers[4 + at] = (uint8_t)strings[i][at];
        add_batch(0, numbers, 4 + strlen(strings[i]));
    }
    add_varint(&made, TRACE_END_OF_GENERATION);
    generation++;
}

static struct profile *read_bytes(const void *bytes, size_t size, struct error *err)
{
    struct stream stream = stream_over_memory(bytes, size);
    struct profile *profile = NULL;

    reader_read((struct reading){.name = "t", .stream = &stream}, &profile, err);
    stream_close(&stream);
    return profile;
}

static void describe_sample(text_buffer *text, const struct profile *profile, size_t index, bool of_wall)
{
    struct sample sample = profile->samples.items[profile_sample_of(profile, index)];
    struct label_set labels = profile_labels(profile, sample.labels);
    struct stack stack = profile_stack(profile, sample.stack);
    uint32_t wall = profile_find_type(profile, "wall");

    if (!profile_single_value(profile, index, of_wall ? wall : 0))
        return;
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint32_t function = profile_location(profile, stack.locations[i])->lines[0].function;

        text_join(text, i ? " in " : ", ",
                  profile_string(profile, profile_function(profile, function)->name));
    }
    for (uint32_t type = of_wall ? wall : 1; type < wall + of_wall; type++)
        if (profile_single_value(profile, index, type))
            text_addf(text, " %s %lld+%lld", profile_type_name(profile, type),
                      (long long)profile_time(profile, index),
                      (long long)profile_single_value(profile, index, type));
    array_each (label, &labels)
        if (label->text == NONE)
            text_addf(text, " g%lld", (long long)label->number);
        else
            text_addf(text, " (%s)", profile_string(profile, label->text));
}

/* Ends the trace, and gives its samples as "leaf type start+length (reason) goroutine" and warnings, or its
 * error. */
static char *outcome_of(bool of_wall)
{
    struct error err;
    text_buffer text = {0};

    end_generation();

    struct profile *profile = read_bytes(made.items, made.count, &err);

    array_free(&made);
    if (!profile)
        return xstrdup(err.message);
    for (size_t i = 0; i < profile_count_singles(profile); i++)
        describe_sample(&text, profile, i, of_wall);
    array_each (warning, &profile->warnings)
        text_join(&text, ", ", *warning);
    profile_free(profile);
    return text_take(&text);
}

static char *outcome(void)
{
    return outcome_of(false);
}

static void wall_covers_a_whole_life(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, CREATE, 10, 6, 2, 1, DESTROY, 1);
    BATCH(2, START, 15, 6, 1, BLOCK, 5, SLEEP, 1, UNBLOCK, 400, 6, 2, 2, START, 3, 6, 3);
    BATCH(2, SYSCALL_BEGIN, 430, 1, 2, SYSCALL_END, 60, BLOCK, 2, CHANNEL, 1, UNBLOCK, 8, 6, 4, 2, START, 1,
          6, 5, DESTROY, 4);
    assert_owned_equal(
        outcome_of(true),
        "<running> in <no stack> wall 0+11 (running) g5, <runnable> in waker wall 10+5 (runnable) g6, "
        "<running> in waiter wall 15+5 (running) g6, waiter wall 20+400 (sleep) g6, "
        "<runnable> in waiter wall 420+3 (runnable) g6, <running> in waker wall 423+7 (running) g6, "
        "waker wall 430+60 (system call) g6, <running> in waiter wall 490+2 (running) g6, "
        "waiter wall 492+8 (chan send) g6, <runnable> in waiter wall 500+1 (runnable) g6, "
        "<running> in waiter wall 501+4 (running) g6");
}

static void wall_has_the_waits_that_are_open_at_the_ends(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, BLOCK, 10, SLEEP, 1, STATUS, 80, 6, UINT64_MAX, GO_WAITING);
    end_generation();
    BATCH(1, STATUS_STACK, 199, 6, UINT64_MAX, GO_WAITING, 2, STATUS_STACK, 1, 5, UINT64_MAX, GO_WAITING, 1);
    assert_owned_equal(outcome_of(true),
                       "<running> in waiter wall 0+10 (running) g5, waiter wall 10+190 (sleep) g5, "
                       "waker wall 0+200 (waiting) g6");
}

static void each_wait_has_its_type(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, BLOCK, 10, CHANNEL, 1, UNBLOCK, 20, 5, 1, 2, START, 3, 5, 2);
    BATCH(1, BLOCK, 100, NETWORK, 1, UNBLOCK, 40, 5, 3, 0, START, 4, 5, 4);
    BATCH(1, BLOCK, 200, SLEEP, 1, UNBLOCK, 50, 5, 5, 0, START, 5, 5, 6);
    BATCH(1, SYSCALL_BEGIN, 300, 1, 1, SYSCALL_END, 60, STOP, 1, PREEMPTED, 1, START, 6, 5, 7);
    BATCH(1, BLOCK, 400, CHANNEL, 1); /* never ends */
    assert_owned_equal(outcome(), "waiter sync 10+20 (chan send) g5, waker sched 30+3 (chan send) g5, "
                                  "waiter net 100+40 (network) g5, <no stack> sched 140+4 (network) g5, "
                                  "<no stack> sched 250+5 (sleep) g5, waiter syscall 300+60 g5, "
                                  "waiter sched 361+6 (preempted) g5");
}

static void a_wait_before_the_first_run_is_left_out(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, CREATE, 10, 6, 1, 2);
    BATCH(2, START, 50, 6, 1, SYSCALL_BEGIN, 10, 1, 1, SYSCALL_END, 7, DESTROY, 1);
    assert_owned_equal(outcome(), "waiter syscall 60+7 g6");
}

static void sequence_numbers_overrule_clocks(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, BLOCK, 100, CHANNEL, 1);
    BATCH(2, UNBLOCK, 90, 5, 1, 2);
    BATCH(3, START, 80, 5, 2, SYSCALL_BEGIN, 120, 1, 1, SYSCALL_END, 9);
    assert_owned_equal(
        outcome(),
        "waiter sync 100+1 (chan send) g5, waker sched 101+1 (chan send) g5, waiter syscall 200+9 g5");
}

static void waits_span_generations(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, BLOCK, 10, CHANNEL, 1);
    BATCH(2, STATUS, 1, 6, 2, GO_RUNNING, SYSCALL_BEGIN, 19, 1, 1);
    end_generation();
    /* Both events come before the statuses that they need, which another thread writes. */
    BATCH(1, UNBLOCK, 1000, 5, 1, 2);
    BATCH(2, SYSCALL_END_BLOCKED, 2000);
    BATCH(3, STATUS, 1009, 5, UINT64_MAX, GO_WAITING, STATUS, 1010, 6, 2, GO_SYSCALL, START, 11, 6, 1);
    assert_owned_equal(outcome(), "waiter sync 10+1000 (chan send) g5, waiter syscall 20+2000 g6, <no stack> "
                                  "sched 2020+10 (system call) g6");
}

static void coroutines_hand_over_their_thread(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, CREATE_BLOCKED, 1, 6, 1, 2, SWITCH, 1, 6, 1);
    BATCH(1, SYSCALL_BEGIN, 10, 1, 1, SYSCALL_END, 3, SWITCH_DESTROY, 1, 5, 1);
    BATCH(1, SYSCALL_BEGIN, 20, 2, 2, SYSCALL_END, 4);
    assert_owned_equal(outcome(), "waiter syscall 10+3 g6, waker syscall 20+4 g5");
}

static void each_callback_from_c_counts(void **state)
{
    begin_trace();
    BATCH(1, CREATE_SYSCALL, 0, 5, SYSCALL_END, 1, SYSCALL_BEGIN, 9, 1, 1, DESTROY_SYSCALL, 3);
    /* The goroutine's id is used again, by a thread whose clock is behind. */
    BATCH(2, CREATE_SYSCALL, 12, 5, SYSCALL_END, 8, SYSCALL_BEGIN, 10, 2, 2, DESTROY_SYSCALL, 4);
    assert_owned_equal(outcome(), "waiter syscall 10+3 g5, waker syscall 30+4 g5");
}

static void a_late_cpu_sample_adds_its_type(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, SYSCALL_BEGIN, 10, 1, 1, SYSCALL_END, 3);
    end_generation();
    BATCH(0, TRACE_CPU_SAMPLES, TRACE_CPU_SAMPLE, 50, 1, 0, 5, 2, TRACE_CPU_SAMPLE, 60, 1, 0, 0, 1);
    assert_owned_equal(outcome(), "waiter syscall 10+3 g5, waker cpu 50+10000000 g5, waiter cpu 60+10000000");
}

static void the_wall_clock_dates_events(void **state)
{
    begin_trace();
    BATCH(0, TRACE_SYNC, TRACE_CLOCK_SNAPSHOT, 100, 0, 2, 500);
    BATCH(1, STATUS, 100, 5, 1, GO_RUNNING, SYSCALL_BEGIN, 10, 1, 1, SYSCALL_END, 3);
    assert_owned_equal(outcome(), "waiter syscall 2000000510+3 g5");
}

static void events_without_a_turn_are_reported(void **state)
{
    begin_trace();
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, BLOCK, 10, CHANNEL, 1, START, 10, 5, 2, DESTROY, 1);
    end_generation();
    BATCH(1, STATUS, 100, 5, 1, GO_RUNNING, SYSCALL_BEGIN, 10, 1, 1, SYSCALL_END, 3);
    assert_owned_equal(outcome(),
                       "waiter syscall 110+3 g5, t: the trace is damaged: 2 of its 7 events do not "
                       "follow from those before them, and are left out");
}

#define assert_refused(message, ...)                                                                         \
    (begin_trace(), BATCH(1, __VA_ARGS__), assert_owned_contains(outcome(), message))

static void damage_is_an_error(void **state)
{
    assert_refused("generation 7: an event of type 99 is unknown", 99, 0);
    assert_refused("an event of type 25 is unknown or malformed", STATUS, 0, 5, 1, 9);
    assert_refused("an event of type 20 is unknown or malformed", BLOCK, 0, 1);
    assert_refused("there is no stack 3", STATUS, 0, 5, 1, GO_RUNNING, BLOCK, 1, CHANNEL, 3);
    assert_refused("there is no string 9", STATUS, 0, 5, 1, GO_RUNNING, BLOCK, 1, 9, 1);
    assert_refused("a time is out of range", STATUS, UINT64_MAX, 5, 1, GO_RUNNING);
    assert_refused("a stack is malformed", TRACE_STACKS, TRACE_STACK, 3, UINT64_MAX);
    assert_refused("a string is malformed", TRACE_STRINGS, TRACE_STRING, 9, 100, 'a');
    assert_refused("frequency is malformed", TRACE_FREQUENCY, 0);

    begin_trace();
    end_generation();
    generation++;
    assert_owned_contains(outcome(), "generation 9 follows 7");
    begin_trace();
    text_add(&made, "stray output");
    assert_owned_contains(outcome(), "no batch of events begins at byte 16");
}

/* Large tables come in turns, so a cut can leave strings at the end and yet lose stacks. */
static void half_a_table_of_stacks_is_a_cut(void **state)
{
    struct error err;

    begin_trace();
    made.items[strlen("go 1.2")] = '5';
    BATCH(1, STATUS, 0, 5, 1, GO_RUNNING, BLOCK, 1, CHANNEL, 3);
    end_generation();
    assert_null(read_bytes(made.items, made.count - 1, &err));
    assert_contains(err.message, "cut off");
    array_free(&made);
}

/* What a trace gives when cut at the end of its last whole generation so far. */
struct prefix {
    size_t size, samples;
};

static void check_cut(const uint8_t *bytes, size_t size, struct prefix whole)
{
    struct error err;
    struct profile *profile = read_bytes(bytes, size, &err);

    if (!whole.size) {
        assert_null(profile);
        assert_contains(err.message, "ends within its first generation");
        return;
    }
    require_ok(profile, &err);
    assert_int_equal(profile->samples.count, whole.samples);
    assert_int_equal(profile->warnings.count, size > whole.size);
    profile_free(profile);
}

/* Cuts before each batch, somewhere in its head, and somewhere in its events. */
static void check_cuts(const uint8_t *bytes, size_t size)
{
    struct wire wire = {bytes + HEADER_SIZE, bytes + size};
    struct prefix whole = {0};
    uint64_t head[4], previous = 1;
    struct error err;

    while (wire.at < wire.end) {
        size_t start = (size_t)(wire.at - bytes);

        if (trace_take_code(&wire, TRACE_END_OF_GENERATION)) {
            check_cut(bytes, start, whole);
            continue;
        }
        require(trace_take_code(&wire, TRACE_BATCH) && trace_take_numbers(&wire, head, COUNT_OF(head)));
        if (head[0] != previous) {
            struct profile *profile = read_bytes(bytes, start, &err);

            require_ok(profile, &err);
            assert_true(profile->samples.count > whole.samples);
            whole = (struct prefix){start, profile->samples.count};
            profile_free(profile);
        }
        previous = head[0];
        check_cut(bytes, start, whole);
        check_cut(bytes, start + 1 + start % ((size_t)(wire.at - bytes) - start - 1), whole);
        if (head[3])
            check_cut(bytes, (size_t)(wire.at - bytes) + start % head[3], whole);
        wire.at += head[3];
    }
    assert_true(previous > 1);
}

static void a_cut_trace_keeps_its_whole_generations(void **state)
{
    static const int versions[] = {22, 23, 25, 26};

    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        char *path = xformat("%s/tests/fixtures/go_trace/go1.%d.trace.gz", getenv("srcdir"), versions[i]);
        struct stream stream;
        struct error err;

        require_ok(stream_open_file(&stream, path, SIZE_MAX, NULL, &err), &err);
        gzip_wrap(&stream);
        require_ok(stream_fill(&stream, SIZE_MAX, &err), &err);
        check_cuts(stream.at, stream_available(&stream));
        stream_close(&stream);
        free(path);
    }
}

static bool refuse(void *context, const char *activity, double done)
{
    return false;
}

static void making_the_samples_can_be_cancelled(void **state)
{
    struct profile *profile = NULL;
    struct error err;

    begin_trace();
    for (uint64_t ticks = 0; ticks < 2000; ticks++)
        BATCH(0, TRACE_CPU_SAMPLES, TRACE_CPU_SAMPLE, ticks, 1, 0, 1, WAITER);
    end_generation();

    struct stream stream = stream_over_memory(made.items, made.count);
    struct reading reading = {.name = "t", .stream = &stream, .progress = &(struct progress){refuse, NULL}};

    assert_false(reader_read(reading, &profile, &err));
    assert_string_equal(err.message, "cancelled");
    stream_close(&stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_wait_has_its_type),
        cmocka_unit_test(wall_covers_a_whole_life),
        cmocka_unit_test(wall_has_the_waits_that_are_open_at_the_ends),
        cmocka_unit_test(a_wait_before_the_first_run_is_left_out),
        cmocka_unit_test(sequence_numbers_overrule_clocks),
        cmocka_unit_test(waits_span_generations),
        cmocka_unit_test(coroutines_hand_over_their_thread),
        cmocka_unit_test(each_callback_from_c_counts),
        cmocka_unit_test(a_late_cpu_sample_adds_its_type),
        cmocka_unit_test(the_wall_clock_dates_events),
        cmocka_unit_test(events_without_a_turn_are_reported),
        cmocka_unit_test(damage_is_an_error),
        cmocka_unit_test(half_a_table_of_stacks_is_a_cut),
        cmocka_unit_test(a_cut_trace_keeps_its_whole_generations),
        cmocka_unit_test(making_the_samples_can_be_cancelled),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
