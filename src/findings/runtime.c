#include "findings/finding.h"

bool runtime_inspect(const struct inspection *inspection, struct error *err)
{
    return true;
}
