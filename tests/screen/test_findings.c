/* The Findings view, and the ways into it and out. */
#include "saved.h"

#define SEARCH DEMO_SOURCE "data/search.pb.gz"
#define FLEET "fixtures/fleet"

static const struct screen screens[] = {
    {"findings-counted", SEARCH, 80, 10, .keys = ""},
    {"findings", SEARCH, 80, 24, .keys = "0"},
    {"findings-wide-ascii", SEARCH, 140, 16, .keys = "0<Down>j", .ascii = true},
    {"findings-narrow-scrolled", SEARCH, 44, 14, .keys = "0<Down>j"},
    {"findings-followed", SEARCH, 80, 14, .keys = "0\n"},
    {"findings-clicked-and-back", SEARCH, 80, 16, .keys = "0<Click 20,9><Click 20,9><Backspace>"},
    {"findings-filtered", SEARCH, 80, 14, .keys = "findings -highlight\n"},
    {"findings-drop-a-passing-filter", SEARCH, 80, 14, .keys = "top distance\n0"},
    {"findings-none", CPU, 80, 12, .keys = "0"},
    {"findings-outlier-followed", FLEET, 80, 16, .keys = "0\n"},
    {"findings-outlier-and-back", FLEET, 80, 12, .keys = "0\n0"},
    {"findings-controls", NULL, 80, 12, "0",
     .made_up = "@types "
                "cpu/count\nmain.main@main.go:1;main.red\033[31m@a\033]0.go:1;regexp.Compile@regexp/"
                "regexp.go:1 500"},
};

int main(void)
{
    return saved_check(screens, COUNT_OF(screens));
}
