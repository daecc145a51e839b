#include "format/go_trace/threads.h"

bool threads_open(struct trace_threads *threads, const struct generation *generation, struct error *err)
{
    *threads = (struct trace_threads){.generation = generation,
                                      .later_batch = indices_new(generation->batches.count)};
    for (uint32_t i = (uint32_t)generation->batches.count; i-- > 0;) {
        const struct batch *batch = &generation->batches.items[i];

        if (batch->kind != BATCH_EVENTS)
            continue;

        uint32_t index = intern(&threads->ids, &batch->thread, sizeof batch->thread);

        if (index >= threads->all.count)
            array_push(&threads->all, (struct trace_thread){.goroutine = NONE, .next_batch = NONE});
        threads->later_batch[i] = threads->all.items[index].next_batch;
        threads->all.items[index].next_batch = i;
    }
    for (uint32_t index = 0; index < threads->all.count; index++) {
        if (!threads_advance(threads, index, err))
            return false;
        threads_queue(threads, index);
    }
    return true;
}

void threads_free(struct trace_threads *threads)
{
    intern_free(&threads->ids);
    array_free(&threads->all);
    array_free(&threads->queue);
    free(threads->later_batch);
}

uint32_t threads_find(const struct trace_threads *threads, uint64_t id)
{
    return intern_find(&threads->ids, &id, sizeof id);
}

static bool is_earlier(const struct trace_threads *threads, uint32_t left, uint32_t right)
{
    return threads->all.items[left].ticks < threads->all.items[right].ticks;
}

uint32_t threads_take_first(struct trace_threads *threads)
{
    if (!threads->queue.count)
        return NONE;

    uint32_t *heap = threads->queue.items;
    size_t count = --threads->queue.count, at = 0;
    uint32_t first = heap[0], last = heap[count];

    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_earlier(threads, heap[child + 1], heap[child]);
        if (!is_earlier(threads, heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    threads->all.items[first].queued = false;
    return first;
}

void threads_queue(struct trace_threads *threads, uint32_t index)
{
    struct trace_thread *thread = &threads->all.items[index];
    size_t at = threads->queue.count;

    if (thread->queued || !thread->has_event)
        return;
    thread->queued = true;
    array_push(&threads->queue, index);

    uint32_t *heap = threads->queue.items;

    for (; at && is_earlier(threads, index, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = index;
}

bool threads_advance(struct trace_threads *threads, uint32_t index, struct error *err)
{
    struct trace_thread *thread = &threads->all.items[index];

    if (thread->rest.at == thread->rest.end && thread->next_batch != NONE) {
        const struct batch *batch = &threads->generation->batches.items[thread->next_batch];

        thread->rest = batch_bytes(threads->generation, batch);
        thread->ticks = batch->ticks;
        thread->next_batch = threads->later_batch[thread->next_batch];
    }
    thread->has_event = thread->rest.at != thread->rest.end;
    if (!thread->has_event)
        return true;

    int code = *thread->rest.at;

    return (trace_take_event(&thread->rest, &thread->event) &&
            !__builtin_add_overflow(thread->ticks, thread->event.ticks, &thread->ticks)) ||
           error_set(err, "an event of type %d is unknown or malformed", code);
}
