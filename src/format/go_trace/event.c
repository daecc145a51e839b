#include "format/go_trace/event.h"

/*
 * `fields` has a letter for each number after the time: Goroutine, seQuence number, thread (M), sTatus,
 * Stack, the stack of a New goroutine, Reason, or a dot for one that is of no use here.
 */
static const struct layout {
    const char *fields;
    enum trace_effect effect;
    enum go_state from, to;
} layouts[UINT8_MAX + 1] = {
    [9] = {.fields = ".."},                                   /* ProcsChange */
    [10] = {.fields = ".."},                                  /* ProcStart */
    [11] = {.fields = ""},                                    /* ProcStop */
    [12] = {.fields = "..."},                                 /* ProcSteal */
    [13] = {.fields = ".."},                                  /* ProcStatus */
    [14] = {"GNS", EFFECT_CREATE, GO_ABSENT, GO_RUNNABLE},    /* GoCreate */
    [15] = {"G", EFFECT_CREATE, GO_ABSENT, GO_SYSCALL},       /* GoCreateSyscall */
    [16] = {"GQ", EFFECT_NUMBERED, GO_RUNNABLE, GO_RUNNING},  /* GoStart */
    [17] = {"", EFFECT_OWN, GO_RUNNING, GO_ABSENT},           /* GoDestroy */
    [18] = {"", EFFECT_OWN, GO_SYSCALL, GO_ABSENT},           /* GoDestroySyscall */
    [19] = {"RS", EFFECT_OWN, GO_RUNNING, GO_RUNNABLE},       /* GoStop */
    [20] = {"RS", EFFECT_OWN, GO_RUNNING, GO_WAITING},        /* GoBlock */
    [21] = {"GQS", EFFECT_NUMBERED, GO_WAITING, GO_RUNNABLE}, /* GoUnblock */
    [22] = {".S", EFFECT_OWN, GO_RUNNING, GO_SYSCALL},        /* GoSyscallBegin */
    [23] = {"", EFFECT_OWN, GO_SYSCALL, GO_RUNNING},          /* GoSyscallEnd */
    [24] = {"", EFFECT_OWN, GO_SYSCALL, GO_RUNNABLE},         /* GoSyscallEndBlocked */
    [25] = {.fields = "GMT", .effect = EFFECT_STATUS},        /* GoStatus */
    [26] = {.fields = ".."},                                  /* STWBegin */
    [27] = {.fields = ""},                                    /* STWEnd */
    [28] = {.fields = "."},                                   /* GCActive */
    [29] = {.fields = ".."},                                  /* GCBegin */
    [30] = {.fields = "."},                                   /* GCEnd */
    [31] = {.fields = "."},                                   /* GCSweepActive */
    [32] = {.fields = "."},                                   /* GCSweepBegin */
    [33] = {.fields = ".."},                                  /* GCSweepEnd */
    [34] = {.fields = "."},                                   /* GCMarkAssistActive */
    [35] = {.fields = "."},                                   /* GCMarkAssistBegin */
    [36] = {.fields = ""},                                    /* GCMarkAssistEnd */
    [37] = {.fields = "."},                                   /* HeapAlloc */
    [38] = {.fields = "."},                                   /* HeapGoal */
    [39] = {.fields = "."},                                   /* GoLabel */
    [40] = {.fields = "...."},                                /* UserTaskBegin */
    [41] = {.fields = ".."},                                  /* UserTaskEnd */
    [42] = {.fields = "..."},                                 /* UserRegionBegin */
    [43] = {.fields = "..."},                                 /* UserRegionEnd */
    [44] = {.fields = "...."},                                /* UserLog */
    [45] = {"GQ", EFFECT_SWITCH, GO_RUNNING, GO_WAITING},     /* GoSwitch */
    [46] = {"GQ", EFFECT_SWITCH, GO_RUNNING, GO_ABSENT},      /* GoSwitchDestroy */
    [47] = {"GNS", EFFECT_CREATE, GO_ABSENT, GO_WAITING},     /* GoCreateBlocked */
    [48] = {.fields = "GMTS", .effect = EFFECT_STATUS},       /* GoStatusStack */
    /* With GODEBUG=traceallocfree=1: a span, an object or a stack exists, is allocated, is freed. */
    [128] = {.fields = "..."},
    [129] = {.fields = "..."},
    [130] = {.fields = "."},
    [131] = {.fields = ".."},
    [132] = {.fields = ".."},
    [133] = {.fields = "."},
    [134] = {.fields = ".."},
    [135] = {.fields = ".."},
    [136] = {.fields = "."},
};

static bool set_field(struct trace_event *event, char field, uint64_t value)
{
    switch (field) {
    case 'G':
        event->goroutine = value;
        return value <= INT64_MAX;
    case 'Q':
        event->sequence = value;
        return value > 0;
    case 'M':
        event->thread = value;
        return true;
    case 'T':
        event->to = (enum go_state)MIN(value, GO_WAITING);
        return value >= GO_RUNNABLE && value <= GO_WAITING;
    case 'S':
        event->stack = value;
        return true;
    case 'N':
        event->new_stack = value;
        return true;
    case 'R':
        event->reason = value;
        return true;
    default:
        return true;
    }
}

bool trace_take_event(struct wire *batch, struct trace_event *event)
{
    const struct layout *layout = &layouts[*batch->at++];
    uint64_t value;

    *event = (struct trace_event){.effect = layout->effect, .from = layout->from, .to = layout->to};
    if (!layout->fields || !wire_varint(batch, &event->ticks))
        return false;
    for (const char *field = layout->fields; *field; field++)
        if (!wire_varint(batch, &value) || !set_field(event, *field, value))
            return false;
    return true;
}

bool trace_take_numbers(struct wire *wire, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!wire_varint(wire, &numbers[i]))
            return false;
    return true;
}
