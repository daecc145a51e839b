/* A load or a report stops at whichever report of its progress is refused. */
#include <unistd.h>

#include "source/load.h"
#include "source/part_sets.h"
#include "support.h"

struct patience {
    size_t left;         /* reports before the one that is refused */
    size_t file_reports; /* of "Reading files" */
};

static bool report(void *context, const char *activity, double done)
{
    struct patience *patience = context;

    patience->file_reports += text_equal(activity, "Reading files");
    if (!patience->left)
        return false;
    patience->left--;
    return true;
}

/* Returns how often the load that ran to its end told of reading files. */
static size_t cancel_at_each_report(const char *source)
{
    struct sources sources = {0};
    struct loaded loaded;
    struct patience patience = {0};
    struct load load = {.progress = &(struct progress){report, &patience}};
    struct error err;

    array_push(&sources.sides[SIDE_NEW], xstrdup(source));
    for (size_t allowed = 1; !load_sources(&sources, &load, &loaded, &err); allowed++) {
        require_ok(text_ends_with(err.message, "cancelled"), &err);
        patience = (struct patience){.left = allowed};
    }
    loaded_free(&loaded);
    sources_free(&sources);
    return patience.file_reports;
}

static void the_search_for_strace_sets_can_be_cancelled(void **state)
{
    char *folder = xformat("%s/tests/fixtures/strace/ff", getenv("srcdir"));
    string_list files = {0};
    static const struct mirror local;
    struct part_sets sets = {.mirror = &local};
    struct error err;

    array_push(&files, xformat("%s/run.400", folder));
    array_push(&files, xformat("%s/run.401", folder));
    assert_false(part_sets_find(&sets, &files, &(struct progress){report, &(struct patience){0}}, &err));
    assert_string_equal(err.message, "cancelled");
    assert_true(cancel_at_each_report(folder) > 0);
    part_sets_free(&sets);
    string_list_free(&files);
    free(folder);
}

#ifdef HAVE_ARCHIVE
enum { TAR_BLOCK = 512, SIZE_AT = 124, CHECKSUM_AT = 148, MAGIC_AT = 257 };

/* A tar of one member, which repeats a line. `size` is a multiple of the block and of the line. */
static void write_tar(FILE *out, const char *name, const char *line, size_t size)
{
    char header[TAR_BLOCK] = "", end[2 * TAR_BLOCK] = "";
    unsigned sum = 8 * ' ';

    snprintf(header, SIZE_AT, "%s", name);
    snprintf(header + SIZE_AT, 12, "%011zo", size);
    memcpy(header + MAGIC_AT, "ustar  ", sizeof "ustar  ");
    for (size_t i = 0; i < sizeof header; i++)
        sum += (unsigned char)header[i];
    snprintf(header + CHECKSUM_AT, 8, "%06o", sum);
    fwrite(header, 1, sizeof header, out);
    for (size_t done = 0; done < size; done += strlen(line))
        fputs(line, out);
    fwrite(end, 1, sizeof end, out);
}

static void a_long_strace_file_in_a_bundle_can_be_cancelled(void **state)
{
    enum { CHUNKS = 3 };
    char path[] = "cancel-XXXXXX";
    int file = mkstemp(path);
    FILE *out = file < 0 ? NULL : fdopen(file, "w");

    require(out);
    write_tar(out, "run.400", "close(3) = 0 <0.000001>        \n", CHUNKS * STREAM_CHUNK);
    assert_int_equal(fclose(out), 0);

    size_t reports = cancel_at_each_report(path);

    unlink(path);
    assert_true(reports >= CHUNKS);
}
#endif

static bool refuse_activity(void *refused, const char *activity, double done)
{
    return !text_equal(activity, refused);
}

static void each_long_step_of_a_report_can_be_cancelled(void **state)
{
    static const char *const steps[][2] = {{"why", "Pairing builds"}, {"why", "Scaling"},
                                           {"why", "Tracing causes"}, {"why", "Weighing causes"},
                                           {"compare", "Printing"},   {"tags", "Counting labels"},
                                           {"tags", "Sorting"},       {"tags", "Printing"}};
    text_buffer text = {0};

    for (int i = 0; i < 3000; i++)
        text_addf(&text, "main;f%d %d id=%d\n", i, 1 + i * 7 % 100, i);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct session *session = test_session_on(test_merged(text_of(&text), NULL, "main;f1 50"));

        test_run(session, "nodecount=0");
        session->progress = (struct progress){refuse_activity, (void *)steps[i][1]};
        assert_owned_contains(test_failure(session, steps[i][0]), "cancelled");
        session->progress = (struct progress){0};
        test_run(session, steps[i][0]);
        test_session_free(session);
    }
    array_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_for_strace_sets_can_be_cancelled),
        cmocka_unit_test(each_long_step_of_a_report_can_be_cancelled),
#ifdef HAVE_ARCHIVE
        cmocka_unit_test(a_long_strace_file_in_a_bundle_can_be_cancelled),
#endif
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
