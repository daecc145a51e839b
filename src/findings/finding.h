/* One thing that deserves attention, and what the rules that look for such things share. */
#ifndef FINDINGS_FINDING_H
#define FINDINGS_FINDING_H

#include "base/units.h"
#include "query/cache.h"

/* In the order of the list. */
enum finding_kind {
    FINDING_DEADLOCK,
    FINDING_BURST,
    FINDING_GROWTH,
    FINDING_OUTLIER,
    FINDING_REGRESSION,
    FINDING_WASTE,
    FINDING_RUNTIME,
    FINDING_DATA,
};

/* It owns its strings. In the list none is NULL, and what is unknown is "". */
struct finding {
    enum finding_kind kind;
    char *name, *file; /* the function to look at */
    int32_t line;      /* or 0 */
    char *type;        /* the sample type that `share` is of */
    double share;      /* from 0 to 1 */
    char *summary;     /* what is the matter, as the words after the name: "compiles a regular expression" */
    char *detail;      /* whole sentences: the evidence, and what to do */
    char *command;     /* for the prompt: shows the evidence */

    struct interval range; /* of a burst */
    char *input;           /* of an outlier */
};

typedef ARRAY(struct finding) finding_list;

/* What a rule looks at, and where it puts what it finds. */
struct inspection {
    struct result_cache *cache;
    /* The user's filters, on the new side alone. It is by lines, and neither `mine` nor a mean. */
    struct query query;
    finding_list *findings;
};

/* The query's result for one sample type; of a series of snapshots, for the last. The caller releases it. */
bool inspection_run(const struct inspection *inspection, uint32_t type, struct result **out,
                    struct error *err);
/* Adds a finding at a node of such a result, or with NONE at no place. The caller fills in the rest. */
struct finding *inspection_add(const struct inspection *inspection, enum finding_kind kind,
                               const struct result *result, uint32_t node);
/* A new string, such as: list ^main\.render$ sample_index=alloc_space. `function` may be NULL. */
char *inspection_command(const struct inspection *inspection, const struct result *result,
                         const char *command, const char *function);

/* The line of the function, in such a result, that costs most; or NONE. */
uint32_t inspection_hottest_line(const struct result *result, const char *function);
/* A value of the result's type, to three digits and in a unit that suits it. */
struct short_text inspection_spell(const struct result *result, double value);
/* Whether this stands for a function without a symbol. */
bool inspection_lacks_name(const char *function);
/* Whether the type says something of its own, rather than counting the samples or objects of another. */
bool inspection_wants_type(const struct profile *profile, uint32_t type);

/* The rules. They fail only if they are cancelled, or the query is wrong. */
typedef bool rule_fn(const struct inspection *inspection, struct error *err);

rule_fn hangs_inspect, bursts_inspect, growth_inspect, outliers_inspect, waste_inspect, runtime_inspect,
    doubts_inspect;
/* This one alone is given the base too. */
rule_fn regressions_inspect;

const char *finding_kind_name(enum finding_kind kind);
void findings_free(finding_list *findings);

#endif
