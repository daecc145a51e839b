/* svg, png, pdf, gif and ps: the call graph, drawn by Graphviz's dot program. */
#include <errno.h>

#include "base/process.h"
#include "base/text.h"
#include "report/graph/graphs.h"

static bool run_dot(const char *format_flag, FILE *graph, const struct progress *progress,
                    text_buffer *picture, struct error *err)
{
    char path[32];
    struct process *process;

    /* dot inherits the descriptor, so the file needs no name and cannot be left behind. */
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(graph));
    if (!process_start((const char *[]){"dot", format_flag, path, NULL}, &process, err))
        return error_wrap(err, "this picture needs the package graphviz (flamesvg does not)");

    bool ok = process_read_all(process, picture, progress, err);

    process_free(process);
    return ok;
}

static bool draw(const struct report *report, const char *format_flag, struct error *err)
{
    struct report graph = *report;
    text_buffer picture = {0};

    graph.out = tmpfile();
    if (!graph.out)
        return error_set(err, "temporary file: %s", strerror(errno));

    bool ok = report_dot(&graph, err) &&
              ((fseek(graph.out, 0, SEEK_SET) == 0 && !ferror(graph.out)) ||
               error_set(err, "temporary file: %s", strerror(errno))) &&
              run_dot(format_flag, graph.out, report->cache->progress, &picture, err);

    if (ok)
        fwrite(text_of(&picture), 1, picture.count, report->out);
    fclose(graph.out);
    array_free(&picture);
    return ok;
}

bool report_svg(const struct report *report, struct error *err)
{
    return draw(report, "-Tsvg", err);
}

bool report_png(const struct report *report, struct error *err)
{
    return draw(report, "-Tpng", err);
}

bool report_pdf(const struct report *report, struct error *err)
{
    return draw(report, "-Tpdf", err);
}

bool report_gif(const struct report *report, struct error *err)
{
    return draw(report, "-Tgif", err);
}

bool report_ps(const struct report *report, struct error *err)
{
    return draw(report, "-Tps", err);
}
