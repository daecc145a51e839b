#include "format/strace/calls.h"

#include "format/strace/arguments.h"

#define DAY (86400 * NANOS_PER_SECOND)
#define MAX_TIME (MAX_SECONDS * NANOS_PER_SECOND)

void calls_init(struct calls *calls, struct builder *builder)
{
    *calls = (struct calls){.builder = builder, .framed_call = NONE, .now = NO_TIME, .first_time = NO_TIME};
    tasks_init(&calls->tasks);
    intern(&calls->frame_lists, "", 0);
}

void calls_free(struct calls *calls)
{
    tasks_free(&calls->tasks);
    array_free(&calls->all);
    array_free(&calls->handovers);
    array_free(&calls->frames);
    array_free(&calls->scratch);
    intern_free(&calls->frame_lists);
}

void calls_add_frame(struct calls *calls, uint32_t location)
{
    array_push(&calls->frames, location);
}

static void end_frames(struct calls *calls)
{
    if (calls->frames.count && calls->framed_call != NONE)
        calls->all.items[calls->framed_call].frames =
            intern(&calls->frame_lists, calls->frames.items, calls->frames.count * sizeof(uint32_t));
    calls->frames.count = 0;
    calls->framed_call = NONE;
}

void calls_start_part(struct calls *calls, uint32_t pid)
{
    end_frames(calls);
    calls->tasks.part = tasks_of_pid(&calls->tasks, pid);
    calls->now = calls->first_time;
}

static int64_t advance_clock(struct calls *calls, const struct strace_line *line)
{
    int64_t time = line->time;

    /* The steps of -r lead from one file of -ff to another, in an order that is lost. */
    if (time == NO_TIME || (line->clock == SINCE_START && calls->tasks.part != NONE))
        return NO_TIME;
    if (calls->first_time == NO_TIME) {
        calls->first_time = time;
        calls->clock = line->clock;
        calls->has_fine_times = line->has_fraction;
    } else if (line->clock != calls->clock) {
        return NO_TIME;
    } else if (line->clock == SINCE_START) {
        time += calls->now;
    } else if (line->clock == SINCE_MIDNIGHT) { /* on the day that is nearest */
        int64_t gap = calls->now - time;

        time += (gap + (gap < 0 ? -DAY : DAY) / 2) / DAY * DAY;
    }
    return calls->now = CLAMP(time, -DAY, MAX_TIME);
}

static enum call_role role_of(const struct strace_line *line)
{
    if (strace_is_among(line->name, " clone clone3 fork vfork "))
        return strace_starts_thread(line) ? ROLE_THREAD : ROLE_FORK;
    if (strace_is_among(line->name, " execve execveat "))
        return ROLE_EXEC;
    if (strace_is_among(line->name, " exit exit_group "))
        return ROLE_EXIT;
    return strace_is_among(line->name, " set_tid_address ") ? ROLE_OWN_PID : ROLE_PLAIN;
}

static bool is_fork(const struct call *call)
{
    return call->role == ROLE_FORK || call->role == ROLE_THREAD;
}

static uint32_t string_of(struct calls *calls, struct strace_text text)
{
    return text.length ? builder_bytes(calls->builder, text.start, text.length) : EMPTY_STRING;
}

static uint32_t scratch_string(struct calls *calls)
{
    return string_of(calls, (struct strace_text){calls->scratch.items, calls->scratch.count});
}

static void close_call(struct calls *calls, struct task *task)
{
    if (task->open_call != NONE)
        calls->tasks.open_forks -= is_fork(&calls->all.items[task->open_call]);
    task->open_call = NONE;
}

static void start_call(struct calls *calls, struct task *task, const struct strace_line *line, int64_t time)
{
    struct call call = {.time = time,
                        .duration = NO_DURATION,
                        .name = string_of(calls, line->name),
                        .stage = task->stage,
                        .role = role_of(line),
                        .lacks_start = line->kind == STRACE_RESUMED};

    if (!call.lacks_start) {
        strace_find_path(line, &calls->scratch);
        call.path = scratch_string(calls);
    }
    if (!call.lacks_start && call.role == ROLE_EXEC) {
        strace_find_program(line, &calls->scratch);
        call.program = scratch_string(calls);
    }
    close_call(calls, task);
    task->open_call = task->last_call = (uint32_t)calls->all.count;
    task->tasks_before_call = (uint32_t)calls->tasks.all.count;
    calls->tasks.open_forks += is_fork(&call);
    array_push(&calls->all, call);
    if (call.lacks_start && task->successor != NONE)
        array_push(&calls->handovers, (struct handover){task->successor, task->open_call});
    task->successor = NONE;
}

/* strace does not time a call that outlasts its thread or the capture, but the stamps of the lines do. */
static void time_until(struct calls *calls, const struct task *task, int64_t time)
{
    struct call *call = task->last_call == NONE ? NULL : &calls->all.items[task->last_call];

    if (call && call_is_unfinished(call) && call->duration == NO_DURATION && calls->has_fine_times &&
        call->time != NO_TIME && time >= call->time)
        call->duration = time - call->time;
}

static void end_call(struct calls *calls, uint32_t index, const struct strace_line *line)
{
    struct task *task = &calls->tasks.all.items[index];

    if (line->ending < STRACE_NO_RETURN || task->open_call == NONE)
        return;

    struct call *call = &calls->all.items[task->open_call];

    calls->framed_call = task->open_call;
    close_call(calls, task);
    call->returned = line->ending == STRACE_RETURNED;
    call->error = string_of(calls, line->error);
    call->duration = line->duration;
    calls->has_durations |= line->duration != NO_DURATION;
    if (call->role == ROLE_EXIT)
        task->state = TASK_EXITING;
    if (!call->returned || call->error)
        return;
    if (call->role == ROLE_EXEC)
        call->stage = tasks_exec(&calls->tasks, index, call->program);
    else if (call->role == ROLE_OWN_PID && index == calls->tasks.unnamed)
        tasks_name_first(&calls->tasks, line->other_pid);
    else if (is_fork(call) && line->other_pid)
        tasks_add_child(&calls->tasks, index, line->other_pid,
                        call->role == ROLE_THREAD ? ORIGIN_THREAD : ORIGIN_FORK);
}

void calls_add_rest(struct calls *calls, const struct strace_line *rest)
{
    end_call(calls, calls->last_task, rest);
}

static void supersede(struct calls *calls, uint32_t leader, uint32_t pid)
{
    uint32_t thread = tasks_of_pid(&calls->tasks, pid);

    calls->tasks.all.items[thread].state = TASK_GONE;
    calls->tasks.all.items[leader].successor = thread;
}

void calls_add_line(struct calls *calls, const struct strace_line *line)
{
    uint32_t index = tasks_of_line(&calls->tasks, line);
    struct task *task = &calls->tasks.all.items[index];
    int64_t time = advance_clock(calls, line);

    end_frames(calls);
    calls->last_task = index;
    if (!task->command)
        task->command = string_of(calls, line->command);
    switch (line->kind) {
    case STRACE_CALL:
    case STRACE_RESUMED:
        if (line->kind == STRACE_CALL || task->open_call == NONE ||
            calls->all.items[task->open_call].name != string_of(calls, line->name))
            start_call(calls, task, line, time);
        end_call(calls, index, line);
        break;
    case STRACE_SIGNAL:
        if (line->other_pid)
            tasks_add_child(&calls->tasks, index, line->other_pid, ORIGIN_SIGCHLD);
        break;
    case STRACE_EXIT:
        time_until(calls, task, time);
        close_call(calls, task);
        task->state = TASK_GONE;
        /* The frames of exit_group come after this line. */
        if (task->last_call != NONE && !calls->all.items[task->last_call].returned)
            calls->framed_call = task->last_call;
        break;
    case STRACE_SUPERSEDED:
        time_until(calls, task, time);
        close_call(calls, task);
        supersede(calls, index, line->other_pid);
        break;
    }
}

static void join_handover(struct calls *calls, const struct handover *handover)
{
    uint32_t first_half = calls->tasks.all.items[handover->thread].open_call;
    struct call *end = &calls->all.items[handover->call];
    struct call *start = first_half == NONE ? NULL : &calls->all.items[first_half];

    if (!start || start == end || start->name != end->name || start->stage == NONE || end->stage == NONE)
        return;
    end->time = start->time;
    end->path = start->path;
    end->lacks_start = false;
    if (end->role == ROLE_EXEC && end->returned && !end->error)
        calls->tasks.stages.items[end->stage].program = start->program;
    start->stage = NONE;
}

/* A call that hangs is often what the capture was taken for, and it lasted at least this long. */
static void time_open_calls(struct calls *calls)
{
    int64_t end = calls->now;

    array_each (call, &calls->all)
        if (call->time != NO_TIME)
            end = MAX(end, call->time + MAX(call->duration, 0));
    array_each (task, &calls->tasks.all)
        if (task->open_call != NONE && task->state != TASK_GONE &&
            end > calls->all.items[task->open_call].time)
            time_until(calls, task, end);
}

void calls_finish(struct calls *calls)
{
    bool starts_day_before = false;

    end_frames(calls);
    tasks_finish(&calls->tasks);
    array_each (handover, &calls->handovers)
        join_handover(calls, handover);
    time_open_calls(calls);
    /* The first file of -ff may be one that began after midnight. */
    array_each (call, &calls->all)
        starts_day_before |= call->time != NO_TIME && call->time < 0;
    array_each (call, &calls->all)
        if (starts_day_before && call->time != NO_TIME)
            call->time += DAY;
}
