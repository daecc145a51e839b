#include "findings/finding.h"

bool waste_inspect(const struct inspection *inspection, struct error *err)
{
    return true;
}
