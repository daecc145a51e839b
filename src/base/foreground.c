#include "base/foreground.h"

#include "base/signals.h"

/* There is one terminal. Only the main thread looks at this. */
static struct {
    void (*leave)(void), (*come_back)(void);
    bool is_aside;
} screen;

bool foreground_is_here(void)
{
    return system_is_main_thread();
}

void foreground_set_screen(void (*leave)(void), void (*come_back)(void))
{
    screen.leave = leave;
    screen.come_back = come_back;
}

bool foreground_has_screen(void)
{
    return foreground_is_here() && screen.leave && !screen.is_aside;
}

bool foreground_put_screen_aside(void)
{
    if (!foreground_has_screen())
        return false;
    screen.leave();
    screen.is_aside = true;
    return true;
}

void foreground_bring_screen_back(void)
{
    screen.is_aside = false;
    screen.come_back();
}

static bool is_not_interrupted(void *context, const char *activity, double done)
{
    return !signals_pending(SIGINT);
}

const struct progress foreground_quiet_progress = {is_not_interrupted, NULL};
