/* What a source offers when it is not one profile: a server's endpoints, or the kinds in a folder. */
#ifndef INPUT_CHOICES_H
#define INPUT_CHOICES_H

#include "base/memory.h"

struct choice {
    char *name, *detail;
    string_list sources;
};

typedef ARRAY(struct choice) choice_list;

static inline void choices_free(choice_list *choices)
{
    array_each (choice, choices) {
        free(choice->name);
        free(choice->detail);
        string_list_free(&choice->sources);
    }
    array_free(choices);
}

#endif
