/* The reports that are pictures. */
#ifndef REPORT_GRAPH_GRAPHS_H
#define REPORT_GRAPH_GRAPHS_H

#include "report/report.h"

report_fn report_dot, report_flamesvg;
/* The graph of report_dot, drawn by Graphviz. */
report_fn report_svg, report_png, report_pdf, report_gif, report_ps;

#endif
