/* Locks, and what Stacks makes of deadlocks and of stacks with one name. */
#include "saved.h"

#define HANGS "data/../tests/fixtures/hangs/"

static const char namesakes[] = "main.main;main.load;main.parse;runtime.mallocgc 9\n"
                                "main.main;main.save;main.parse;runtime.mallocgc 7\n"
                                "main.main;main.load;main.parse;runtime.growslice;runtime.mallocgc 5\n"
                                "main.main;main.walk;main.walk 4\n"
                                "main.main;main.walk;main.walk;main.walk 3\n"
                                "main.main;main.a;main.b;main.visit 2\n"
                                "main.main;main.b;main.a;main.visit 1";

static const struct screen screens[] = {
    {"locks-cycle", HANGS "ring.txt", 80, 16, .keys = "<Escape>L\n<Down*3>"},
    {"locks-wide", HANGS "reread.txt", 120, 14, .keys = "locks\n<Escape>\n<Down>"},
    {"locks-without-holder", HANGS "leak.txt", 80, 10, .keys = "locks\n", .ascii = true},
    {"locks-filtered-away", "-ignore=Get " HANGS "leak.txt", 80, 12, .keys = "locks\n"},
    {"locks-to-holder", HANGS "channel.txt", 80, 14, .keys = "<Escape>L\n<Down*2>\n"},
    {"stacks-deadlock-first", HANGS "twice.txt", 80, 18, .keys = "<Escape>\n"},
    {"stacks-namesakes", NULL, 100, 14, .keys = "traces\n", .made_up = namesakes},
};

int main(void)
{
    return saved_check(screens, COUNT_OF(screens)) != 0;
}
