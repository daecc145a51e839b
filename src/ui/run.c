#include "ui/run.h"

#include "ui/plain.h"

int ui_run(struct session *session, FILE *keys)
{
    return plain_prompt(session, keys);
}
