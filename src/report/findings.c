#include "findings/findings.h"

#include "report/sheet.h"

bool report_findings(const struct report *report, struct error *err)
{
    finding_list findings;

    if (!findings_gather(&findings, report->cache, &report->settings->query, err))
        return false;
    array_each (f, &findings)
        fprintf(report->out, "%s %.1f%% of %s: %s %s (%s:%d)\n    %s\n    %s\n", finding_kind_name(f->kind),
                100 * f->share, f->type, f->name, f->summary, f->file, f->line, f->detail, f->command);
    findings_free(&findings);
    return true;
}
