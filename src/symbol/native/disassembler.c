#include "symbol/native/disassembler.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

static bool run_objdump(const char *path, uint64_t start, uint64_t end, bool intel_syntax,
                        const struct progress *progress, text_buffer *output, struct error *err)
{
    char *from = xformat("--start-address=0x%" PRIx64, start),
         *to = xformat("--stop-address=0x%" PRIx64, end);
    char *file =
        xformat("%s%s", *path == '/' ? "" : "./", path); /* so that it passes for no flag and no @file */
    const char *arguments[] = {
        "objdump", "-d", "-l", "-C", "--no-show-raw-insn", from, to, file, intel_syntax ? "-Mintel" : NULL,
        NULL};
    struct process *process = NULL;
    bool ok = (process_start(arguments, &process, err) ||
               error_wrap(err, "disasm needs objdump, from the package binutils")) &&
              process_read_all(process, output, progress, err);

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

bool disassemble(const char *path, uint64_t start, uint64_t end, bool intel_syntax,
                 const struct progress *progress, instruction_list *out, struct error *err)
{
    text_buffer output = {0};
    bool ok = run_objdump(path, start, end, intel_syntax, progress, &output, err);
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

void instructions_free(instruction_list *list)
{
    array_each (instruction, list) {
        free(instruction->text);
        free(instruction->place);
    }
    array_free(list);
}
