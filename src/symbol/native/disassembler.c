#include "symbol/native/disassembler.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

static bool run_objdump(const char *path, uint64_t start, uint64_t end, enum listing_style style,
                        const struct progress *progress, text_buffer *output, struct error *err)
{
    char *from = xformat("--start-address=0x%" PRIx64, start),
         *to = xformat("--stop-address=0x%" PRIx64, end);
    char *file =
        xformat("%s%s", *path == '/' ? "" : "./", path); /* so that it passes for no flag and no @file */
    const char *arguments[] = {"objdump",
                               style == LISTING_BARE ? "-d" : "-dlC",
                               "--no-show-raw-insn",
                               from,
                               to,
                               file,
                               style == LISTING_INTEL ? "-Mintel" : NULL,
                               NULL};
    struct process *process = NULL;
    bool ok = (process_start(arguments, &process, err) ||
               error_wrap(err, "disasm needs objdump, from the package binutils")) &&
              process_read_all(process, output, progress, err);

    if (!ok && strstr(err->message, "for architecture"))
        error_format(err, "objdump does not know the processor of %s; install binutils-multiarch", path);
    if (process)
        process_free(process);
    free(from);
    free(to);
    free(file);
    return ok;
}

/* "/src/a.c:12 (discriminator 3)" gives "a.c:12". */
static char *read_place(char *line)
{
    char *remark = strstr(line, " (discriminator");

    if (remark)
        *remark = '\0';

    const char *colon = strrchr(line, ':');

    return colon && isdigit((unsigned char)colon[1]) && *line != ' ' ? xstrdup(path_base(line)) : NULL;
}

bool disassemble(const char *path, uint64_t start, uint64_t end, enum listing_style style,
                 const struct progress *progress, instruction_list *out, struct error *err)
{
    text_buffer output = {0};
    bool ok = run_objdump(path, start, end, style, progress, &output, err);
    char *place = NULL;

    for (char *rest = (char *)text_of(&output), *line; ok && (line = strsep(&rest, "\n"));) {
        char *after;
        uint64_t address = strtoull(line, &after, 16);

        if (after > line && text_starts_with(after, ":\t")) {
            array_push(out, (struct instruction){address, text_expand_tabs(text_trim(after + 2), 8), place});
            place = NULL;
        } else if (!place) {
            place = read_place(line);
        }
    }
    free(place);
    array_free(&output);
    return ok && (out->count ||
                  error_set(err, "objdump found no instructions in %s, which may hold only debug information",
                            path));
}

/* With no symbol there, objdump ends a jump with "0x46e0a0", or names one far off: "46e0a0
 * <free@plt+0x1234>". */
static void name_target(struct instruction *instruction, struct go_table *table)
{
    char *text = instruction->text, *remark = strstr(text, " <"),
         *end = remark ? remark : text + strlen(text);
    char *target = memrchr(text, ' ', (size_t)(end - text)), *after;
    uint64_t address = target ? strtoull(target, &after, 16) : 0;
    struct go_function function;

    if (!address || after != end || (remark && !strstr(remark, "0x")) ||
        !go_table_function(table, address, &function))
        return;

    text_buffer named = {0};

    text_addf(&named, "%.*s %" PRIx64 " <%s", (int)(target - text), text, address, function.name);
    if (address != function.start)
        text_addf(&named, "+0x%" PRIx64, address - function.start);
    text_add(&named, ">");
    instruction->text = text_take(&named);
    free(text);
}

void instructions_explain_go(instruction_list *list, struct go_table *table)
{
    go_call_list calls = {0};
    struct go_call last = {0};

    array_each (instruction, list) {
        name_target(instruction, table);
        if (!go_table_calls(table, instruction->address, &calls) || !calls.items[0].line)
            continue;
        if (!instruction->place && (calls.items[0].file != last.file || calls.items[0].line != last.line))
            instruction->place = xformat("%s:%d", path_base(calls.items[0].file), calls.items[0].line);
        last = calls.items[0];
    }
    array_free(&calls);
}

void instructions_free(instruction_list *list)
{
    array_each (instruction, list) {
        free(instruction->text);
        free(instruction->place);
    }
    array_free(list);
}
