/* proto and topproto: the filtered profile, and the rows of top, as pprof files. */
#include <math.h>

#include "analysis/extract.h"
#include "report/export/encode.h"
#include "report/export/export.h"
#include "report/table.h"

bool report_proto(const struct report *report, struct error *err)
{
    struct profile *profile;

    if (!export_profile(report, true, &profile, err))
        return false;

    bool ok = encode_profile(report->out, profile, report->cache->progress, err);

    profile_free(profile);
    return ok;
}

static int64_t in_table_unit(const struct value_format *format, int64_t value)
{
    double converted = units_convert((double)values_divided(format, value), format->from, format->to).value;

    converted = CLAMP(converted, -0x1p62, 0x1p62);
    return format->decimals ? llround(converted) : (int64_t)converted;
}

static void add_node(const struct node_report *table, uint32_t index, uint64_t address,
                     struct builder *builder)
{
    const struct result *result = table->result;
    const struct node *node = &result->nodes.items[index];
    struct function function = {.name = builder_string(builder, result_function(result, index))};
    int64_t values[] = {in_table_unit(&table->format, result_cum(result, index)),
                        in_table_unit(&table->format, result_flat(result, index))};

    if (result->query.granularity != BY_FUNCTIONS)
        function.file = builder_string(builder, result_name(result, node->file));

    struct line line = {.function = builder_function(builder, function), .number = node->line};
    uint32_t location = builder_location(builder, NONE, address, &line, 1);

    builder_sample(builder, (struct sample){.stack = builder_stack(builder, &location, 1)}, values);
}

static bool write_nodes(const struct node_report *table, struct error *err)
{
    const struct result *result = table->result;
    uint32_t *locations = extract_node_locations(result);
    struct builder builder;

    builder_init(&builder);
    builder_type(&builder, "cum", table->format.to);
    builder_type(&builder, "flat", table->format.to);
    extract_timing(result->profile, &builder);
    array_each (node, &table->ranking.nodes) {
        bool has_address = result->query.granularity == BY_ADDRESSES && locations[*node] != NONE;

        add_node(table, *node, has_address ? profile_location(result->profile, locations[*node])->address : 0,
                 &builder);
    }

    bool ok = encode_profile(table->report->out, builder.profile, table->report->cache->progress, err);

    builder_discard(&builder);
    free(locations);
    return ok;
}

bool report_topproto(const struct report *report, struct error *err)
{
    struct node_report table;
    bool ok = table_open(&table, report, settings_trimming(report->settings, 0), err) &&
              export_check_whole(table.result->profile, table.result->type, report->settings, err) &&
              write_nodes(&table, err);

    table_close(&table);
    return ok;
}
