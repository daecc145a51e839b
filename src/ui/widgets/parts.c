#include "ui/widgets/parts.h"

#include "query/foreign.h"
#include "query/subject.h"
#include "symbol/part.h"

bool parts_enter(struct scene *scene, uint32_t node)
{
    if (node == NONE || !foreign_is_part(scene->result, node))
        return false;

    const char *name = result_function(scene->result, node);

    if (text_equal(name, PART_NO_STACK)) {
        scene_say(scene, ROLE_WARM,
                  "The profiler recorded no stack for these. After f, Tags shows their labels");
        return true;
    }

    char *pattern = subject_of_function(name);

    scene->wanted_command = xformat("focus+=%s", pattern);
    scene_say(scene, ROLE_ACCENT, "The functions in %s; u goes back", name);
    free(pattern);
    return true;
}
