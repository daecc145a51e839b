#include "format/strace/tasks.h"

void tasks_init(struct tasks *tasks)
{
    *tasks = (struct tasks){.part = NONE, .unnamed = NONE};
}

void tasks_free(struct tasks *tasks)
{
    array_free(&tasks->all);
    array_free(&tasks->stages);
    array_free(&tasks->latest);
    intern_free(&tasks->pids);
}

static uint32_t add_stage(struct tasks *tasks, uint32_t task, uint32_t program)
{
    array_push(&tasks->stages, (struct stage){.task = task, .program = program, .next = NONE});
    return (uint32_t)tasks->stages.count - 1;
}

static void set_pid(struct tasks *tasks, uint32_t task, uint32_t pid)
{
    uint32_t index = intern(&tasks->pids, &pid, sizeof pid);

    if (index == tasks->latest.count)
        array_push(&tasks->latest, task);
    tasks->latest.items[index] = task;
    tasks->all.items[task].pid = pid;
}

static uint32_t add_task(struct tasks *tasks, uint32_t pid)
{
    uint32_t index = (uint32_t)tasks->all.count, stage = add_stage(tasks, index, EMPTY_STRING);

    array_push(&tasks->all, (struct task){.parent = NONE,
                                          .first_stage = stage,
                                          .stage = stage,
                                          .last_call = NONE,
                                          .open_call = NONE,
                                          .successor = NONE});
    if (pid)
        set_pid(tasks, index, pid);
    else
        tasks->unnamed = index;
    return index;
}

static uint32_t find_task(const struct tasks *tasks, uint32_t pid)
{
    uint32_t index = intern_find(&tasks->pids, &pid, sizeof pid);

    return index == NONE ? NONE : tasks->latest.items[index];
}

uint32_t tasks_of_pid(struct tasks *tasks, uint32_t pid)
{
    uint32_t task = find_task(tasks, pid);

    return task == NONE ? add_task(tasks, pid) : task;
}

void tasks_name_first(struct tasks *tasks, uint32_t pid)
{
    if (tasks->unnamed == NONE || !pid)
        return;
    set_pid(tasks, tasks->unnamed, pid);
    tasks->unnamed = NONE;
}

/* On standard error, a line has no pid while strace follows only one task. */
static uint32_t only_task(struct tasks *tasks, enum task_state latest_state)
{
    uint32_t *oldest = &tasks->oldest[latest_state];

    while (*oldest < tasks->all.count && tasks->all.items[*oldest].state > latest_state)
        ++*oldest;
    return *oldest < tasks->all.count ? *oldest : add_task(tasks, 0);
}

/* Whether a pid not seen before is that of the first process, rather than of a child whose fork is open. */
static bool is_first_process(const struct tasks *tasks, const struct strace_line *line)
{
    if (tasks->unnamed == NONE || tasks->all.items[tasks->unnamed].state == TASK_GONE)
        return false;
    if (tasks->all.items[tasks->unnamed].open_call != NONE)
        return line->kind == STRACE_RESUMED;
    return tasks->announces || !tasks->open_forks;
}

uint32_t tasks_of_line(struct tasks *tasks, const struct strace_line *line)
{
    enum task_state latest_state = line->kind == STRACE_EXIT ? TASK_EXITING : TASK_RUNNING;

    if (!line->pid)
        return tasks->part != NONE ? tasks->part : only_task(tasks, latest_state);

    uint32_t task = find_task(tasks, line->pid);

    if (task == NONE && is_first_process(tasks, line)) {
        task = tasks->unnamed;
        tasks_name_first(tasks, line->pid);
    }
    return task != NONE && tasks->all.items[task].state <= latest_state ? task : add_task(tasks, line->pid);
}

void tasks_announce(struct tasks *tasks, uint32_t pid, bool with_threads)
{
    uint32_t task = find_task(tasks, pid);

    if (task == NONE || tasks->all.items[task].state != TASK_RUNNING)
        task = add_task(tasks, pid);
    tasks->all.items[task].announced = tasks->announces = true;
    if (with_threads) {
        tasks->attached = task;
        tasks->attach_count++;
    }
}

/* Whether the task had the pid before the fork that now returns it. The files of -ff have no such order. */
static bool is_earlier_life(const struct tasks *tasks, uint32_t task, uint32_t parent)
{
    const struct task *known = &tasks->all.items[task];

    return tasks->part == NONE &&
           (known->origin >= ORIGIN_FORK ||
            (known->state != TASK_RUNNING && task < tasks->all.items[parent].tasks_before_call));
}

void tasks_add_child(struct tasks *tasks, uint32_t parent, uint32_t pid, enum task_origin origin)
{
    uint32_t index = find_task(tasks, pid), stage = tasks->all.items[parent].stage;

    if (origin == ORIGIN_SIGCHLD && index == NONE && tasks->part == NONE)
        return;
    if (index == NONE || (origin != ORIGIN_SIGCHLD && is_earlier_life(tasks, index, parent)))
        index = add_task(tasks, pid);

    struct task *child = &tasks->all.items[index];

    if (child->origin < origin) {
        child->origin = origin;
        child->parent = stage;
    }
    tasks->stages.items[stage].has_children = true;
}

uint32_t tasks_exec(struct tasks *tasks, uint32_t task, uint32_t program)
{
    uint32_t stage = add_stage(tasks, task, program);

    tasks->stages.items[tasks->all.items[task].stage].next = stage;
    return tasks->all.items[task].stage = stage;
}

void tasks_finish(struct tasks *tasks)
{
    if (tasks->attach_count != 1)
        return;
    array_each (task, &tasks->all) {
        if (task->origin == ORIGIN_UNKNOWN && !task->announced) {
            task->origin = ORIGIN_THREAD;
            task->parent = tasks->all.items[tasks->attached].first_stage;
        }
    }
}
