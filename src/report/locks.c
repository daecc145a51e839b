#include "report/report.h"

bool report_locks(const struct report *report, struct error *err)
{
    return error_set(err, "locks is not built yet");
}
