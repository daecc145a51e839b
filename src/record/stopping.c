#include "record/stopping.h"

bool stopping_looks_at(size_t runs)
{
    return runs == 5 || runs == 8 || runs == 12;
}

enum stop stopping_judge(const struct causes *causes, double interest)
{
    return causes->result->comparison->scaling.runs.counting == COUNTS_NONE ? STOP_UNTESTABLE : STOP_NOT_YET;
}
