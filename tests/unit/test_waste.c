/* Known waste and a busy runtime, on made-up stacks with the names that real profilers record. */
#include "findings/findings.h"
#include "findings/frame_names.h"
#include "support.h"

#define HANDLER "net/http.(*conn).serve;main.handle@main.go:10;"
#define F HANDLER "main.f@main.go:20;"
#define WORK HANDLER "main.work@main.go:30"
#define HEAP "@types alloc_space/bytes inuse_space/bytes\n"
#define DELAY "@types contentions/count delay/milliseconds\n"

/* A new string: "main.f:20 10% compiles regular expressions", a line for each, with `whole` also the rest. */
static char *find(const char *text, bool whole)
{
    struct profile *profile = test_profile(text);
    struct query query = query_default();
    finding_list findings;
    text_buffer lines = {0};
    struct error err;

    require_ok(findings_gather(&findings, &(struct result_cache){.profile = profile}, &query, &err), &err);
    array_each (finding, &findings) {
        if (finding->kind != FINDING_WASTE && finding->kind != FINDING_RUNTIME)
            continue;
        text_addf(&lines, "%s:%d %.0f%% %s\n", finding->name, finding->line, 100 * finding->share,
                  finding->summary);
        if (whole)
            text_addf(&lines, "%s\n%s\n", finding->detail, finding->command);
    }
    findings_free(&findings);
    profile_free(profile);
    return text_take(&lines);
}

#define assert_findings(text, expected) assert_owned_equal(find(text, false), expected)

struct example {
    const char *stack, *words; /* of the summary; NULL for silence */
};

/* Each stack takes a quarter of a profile. */
static void check_examples(const char *caller, const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *text = xformat("%s;%s 250\n%s 750", caller, examples[i].stack, caller),
             *found = find(text, false);

        if (examples[i].words ? !strstr(found, examples[i].words) || strchr(found, '\n')[1] : *found != '\0')
            fail_msg("%s gives \"%s\"", examples[i].stack, found);
        free(found);
        free(text);
    }
}

static void go_patterns_are_told_from_their_healthy_forms(void **state)
{
    static const struct example examples[] = {
        {"regexp.MatchString;regexp.Compile;regexp.compile;runtime.growslice", "regular expressions"},
        {"regexp.MatchString;regexp.(*Regexp).MatchString", NULL},
        {"text/template.(*Template).Parse", "templates"},
        {"html/template.(*Template).Execute;html/template.(*Template).escape;html/template.escapeTemplate",
         "templates"},
        {"html/template.(*Template).Execute;text/template.(*Template).Execute", NULL},
        {"encoding/json.(*Encoder).Encode;compress/gzip.(*Writer).Write;compress/flate.NewWriter", "writers"},
        {"compress/gzip.(*Writer).Write;compress/flate.(*Writer).Write", NULL},
        {"compress/gzip.NewReader;compress/gzip.(*Reader).Reset;compress/flate.NewReader", "readers"},
        {"runtime.concatstring3;runtime.concatstrings", "with +"},
        {"runtime.growslice;runtime.memmove", "slice"},
        {"strings.(*Builder).WriteString;runtime.growslice", "buffer"},
        {"runtime.mapassign_faststr;runtime.growWork_faststr", "map"},
        {"runtime.mapassign_fast64;internal/runtime/maps.(*table).rehash", "map"},
        {"runtime.mapassign_faststr;internal/runtime/maps.(*Map).growToSmall", NULL},
        {"encoding/json.(*Decoder).Decode;encoding/json.(*decodeState).unmarshal", "JSON"},
        {"fmt.Sprintf;fmt.(*pp).doPrintf", "fmt"},
        {"fmt.Errorf;fmt.(*pp).doPrintf", NULL},
        {"fmt.Fprintln;os.(*File).Write", "without a buffer"},
        {"fmt.Fprintln;bufio.(*Writer).Write;bufio.(*Writer).Flush;os.(*File).Write", NULL},
        {"bufio.(*Writer).Flush;main.counter.Write@main.go:50;os.(*File).Write", NULL},
        {"fmt.Fprintf;net.(*conn).Write", "without a buffer"},
        {"net.(*conn).Write", NULL},
        {"net.Dial;net.(*Dialer).DialContext", "connections"},
        {"log.(*Logger).Print;log.(*Logger).output;runtime.Caller", "runtime.Caller"},
        {"log/slog.Info;log/slog.(*Logger).log;runtime.Callers", NULL},
        {"runtime.newstack;runtime.copystack", "stack"},
        {"runtime.newstack;runtime.gopreempt_m", NULL},
        {"main._Cfunc_twice@_cgo_gotypes.go:40;runtime.cgocall;runtime.exitsyscall", "main.f:20 25% crosses"},
        {"main._Cfunc_solve@_cgo_gotypes.go:40;runtime.cgocall", NULL},
        {"syscall.Syscall;runtime.exitsyscall", NULL},
        /* Inside a library, the user cannot change it. */
        {"net/http.(*Request).ParseForm;runtime.growslice", NULL},
        {"image/png.Encode;compress/zlib.(*Writer).Write;compress/flate.NewWriter", NULL},
    };

    check_examples(HANDLER "main.f@main.go:20", examples, COUNT_OF(examples));
}

static void other_languages_have_patterns_too(void **state)
{
    static const struct example java[] = {
        {"java/lang/String.replaceAll_[j];java/util/regex/Pattern.compile_[i]", "regular expressions"},
        {"java.util.regex.Pattern.compile(String)", "regular expressions"},
        {"java/util/HashMap.put;java/util/HashMap.putVal;java/util/HashMap.resize", "collection"},
        {"com/fasterxml/jackson/databind/ObjectMapper.<init>", "ObjectMappers"},
        {"shop/SoldOutException.<init>;java/lang/Exception.<init>;java/lang/Throwable.<init>",
         "shop/App.run:0 25% makes exc"},
        {"shop/Rules.<clinit>;java/util/regex/Pattern.compile", NULL},
    };
    static const struct example python[] = {
        {"search@re/__init__.py:176;_compile@re/__init__.py:294;compile@re/_compiler.py:743",
         "regular expressions"},
        {"search@re/__init__.py:176;_compile@re/__init__.py:274", NULL},
        {"deepcopy@/usr/lib/python3.11/copy.py:146", "deep copies"},
        {"deepcopy@tools.py:3", NULL},
    };
    static const struct example native[] = {
        {"std::__cxx11::basic_regex::basic_regex;std::__detail::_Compiler::_Compiler", "regular expressions"},
        {"std::vector::push_back;std::vector::_M_realloc_insert", "vector"},
        {"alloc::vec::Vec<T,A>::push;alloc::raw_vec::RawVec<T,A>::grow_one", "vector"},
        {"__cxa_throw", "exceptions"},
    };

    check_examples("shop/App.run", java, COUNT_OF(java));
    check_examples("handle@app.py:3", python, COUNT_OF(python));
    check_examples("check", native, COUNT_OF(native));
}

static void profilers_spell_a_name_in_many_ways(void **state)
{
    assert_owned_equal(frame_name_plain("Ljava/util/HashMap;::put_[j]", ""), "java.util.HashMap.put");
    assert_owned_equal(frame_name_plain("search (re/__init__.py:176)", ""), "py:re.search");
    assert_owned_equal(frame_name_plain("deepcopy", "C:\\Python\\Lib\\copy.py"), "py:copy.deepcopy");
    assert_owned_equal(frame_name_plain("readFileSync", "node:fs"), "node:fs.readFileSync");
    assert_owned_equal(frame_name_plain("net/http.(*conn).serve", "server.go"), "net/http.(*conn).serve");
}

static void a_function_has_one_finding_at_its_heaviest_line(void **state)
{
    assert_owned_equal(find("@types alloc_space/bytes cpu/count\n" HANDLER
                            "main.f@main.go:20;regexp.Compile 900000000 40\n" HANDLER
                            "main.f@main.go:22;regexp.MustCompile;regexp.Compile 0 60\n" WORK " 1000 900",
                            true),
                       "main.f:22 10% compiles regular expressions\n"
                       "Compile each once, into a package variable or a cache. At most 100 samples to gain.\n"
                       "list ^main\\.f$\n");
}

static void a_finding_needs_samples_and_a_share(void **state)
{
    assert_findings(F "regexp.Compile 8\n" WORK " 8", "");
    assert_findings(F "regexp.Compile 10\n" WORK " 440", "");
    assert_findings(F "regexp.Compile 190\n" WORK " 9810", "");
    assert_findings(F "fmt.Sprintf 14\n" WORK " 126", "main.f:20 10% formats values with fmt\n");
    assert_findings(F "regexp.Compile 120\n" WORK " 3880", "main.f:20 3% compiles regular expressions\n");
    assert_findings(F "regexp.Compile 1000\n" WORK " 99000", "");
}

static void work_that_is_done_once_is_no_waste(void **state)
{
    assert_findings("runtime.doInit1;main.init@main.go:3;regexp.MustCompile 500", "");
    assert_findings(HANDLER "sync.(*Once).doSlow;main.load@main.go:5;regexp.MustCompile 500", "");
    assert_findings("testing.(*B).runN;shop.BenchmarkCompile@shop/a_test.go:5;regexp.Compile 500", "");
}

static void a_pool_may_make_some_writers(void **state)
{
#define WRITERS F "compress/gzip.(*Writer).Write;compress/flate.NewWriter 50\n" WORK " 900\n"
    assert_findings(WRITERS, "main.f:20 5% makes new gzip or flate writers\n");
    assert_findings(WRITERS F "compress/gzip.(*Writer).Reset;compress/flate.(*Writer).Reset 50", "");
}

static void memory_is_wasted_only_if_much_is_thrown_away(void **state)
{
    assert_owned_contains(find(HEAP F "regexp.Compile 104857600 0\n" WORK " 524288 0", true),
                          "At most 100MB less to allocate.\nlist ^main\\.f$ sample_index=");
    assert_findings(HEAP F "regexp.Compile 104857600 90000000\n" WORK " 524288 0", "");
    assert_findings(HEAP F "regexp.Compile 10485760 0\n" WORK " 524288 0", "");
}

static void waiting_is_not_taken_for_system_calls(void **state)
{
    assert_findings("@types wall/count\n" F "fmt.Fprintln;os.(*File).Write 500", "");
    assert_findings("@types wall/count\n" F "regexp.Compile 500",
                    "main.f:20 100% compiles regular expressions\n");
}

static void dials_on_other_goroutines_go_to_the_one_who_asks(void **state)
{
#define DIALS                                                                                                \
    "net/http.(*Transport).dialConn;net.(*Dialer).DialContext 60\nnet/http.(*persistConn).addTLS.func2 40\n"
#define REQUEST "net/http.(*Client).Do;net/http.(*Transport).roundTrip"
#define LOAD "main.load@main.go:40;" REQUEST
#define TWO_CLIENTS F REQUEST " 10\n" LOAD " 20\n" WORK " 870\n"
    assert_findings(DIALS F REQUEST " 10\n" WORK " 890", "main.f:20 10% dials new HTTP connections\n");
    assert_findings(DIALS TWO_CLIENTS, "main.f:20 10% probably dials new HTTP connections\n");
    assert_findings(DIALS WORK " 900", "net/http.(*Transport).dialConn:0 10% dials new HTTP connections\n");
    assert_findings(DIALS TWO_CLIENTS LOAD ";net/http.(*Transport).queueForDial 1",
                    "main.load:40 10% dials new HTTP connections\n");
}

static void a_busy_collector_is_laid_to_those_who_allocate(void **state)
{
    assert_owned_equal(
        find("runtime.gcBgMarkWorker 300\n" F "runtime.newobject;runtime.mallocgc 70\n" WORK
             ";strings.ToLower;runtime.mallocgc 30\n" WORK " 600",
             true),
        "main.f:20 7% keeps the garbage collector busy\n"
        "Allocating and collecting take 400 samples, and it accounts for 70% of the allocating. "
        "Allocate less there, or raise GOGC if memory allows.\nlist ^main\\.f$\n");
    assert_findings("runtime.gcBgMarkWorker 100\n" F "runtime.mallocgc 100\n" WORK " 800", "");
    assert_owned_contains(find("runtime.gcBgMarkWorker 400\n" WORK " 600", true), "An allocs profile shows");
    assert_findings("GangWorker::run 300\njava/lang/Thread.run;shop/App.run 700",
                    "GangWorker::run:0 30% collects garbage above the usual\n");
    assert_findings("(garbage~collector) 300\nhandle@app.js:1 700",
                    "(garbage collector):0 30% runs more than is usual\n");
}

static void the_collector_does_not_repeat_what_waste_explains(void **state)
{
#define WASTEFUL "runtime.gcBgMarkWorker 300\n" F "regexp.Compile;runtime.mallocgc 100\n" WORK " 550\n"
    assert_findings(WASTEFUL WORK " 50", "main.f:20 10% compiles regular expressions\n");
    assert_findings(WASTEFUL WORK ";runtime.mallocgc 50",
                    "main.f:20 10% compiles regular expressions\n"
                    "main.work:30 5% keeps the garbage collector busy\n");
}

static void an_idle_scheduler_is_no_finding(void **state)
{
    assert_findings("runtime.mcall;runtime.schedule 800\n" WORK " 200", "");
    assert_findings("runtime.mcall;runtime.schedule 300\n" F "runtime.chansend1 100\n" WORK " 600",
                    "main.f:20 10% keeps the scheduler busy\n");
}

static void locks_count_once_they_are_contended(void **state)
{
    assert_findings(F "sync.(*Mutex).Lock 200\n" WORK " 800", "");
    assert_findings(F "sync.(*Mutex).Lock;internal/sync.(*Mutex).lockSlow 200\n" WORK " 800",
                    "main.f:20 20% contends for a lock\n");
    assert_findings(DELAY F "sync.(*Mutex).Unlock 600 6000\n" WORK ";sync.(*Mutex).Unlock 400 4000",
                    "main.f:20 60% holds a lock that others wait for\n");
    assert_findings(DELAY F "sync.(*Mutex).Unlock 600 60", "");
    assert_findings(DELAY F "sync.(*Mutex).Lock 600 6000\n" WORK ";runtime.selectgo 400 4000",
                    "main.f:20 60% waits for a lock\n");
    assert_findings(DELAY F "runtime.selectgo 600 6000", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(go_patterns_are_told_from_their_healthy_forms),
        cmocka_unit_test(other_languages_have_patterns_too),
        cmocka_unit_test(profilers_spell_a_name_in_many_ways),
        cmocka_unit_test(a_function_has_one_finding_at_its_heaviest_line),
        cmocka_unit_test(a_finding_needs_samples_and_a_share),
        cmocka_unit_test(work_that_is_done_once_is_no_waste),
        cmocka_unit_test(a_pool_may_make_some_writers),
        cmocka_unit_test(memory_is_wasted_only_if_much_is_thrown_away),
        cmocka_unit_test(waiting_is_not_taken_for_system_calls),
        cmocka_unit_test(dials_on_other_goroutines_go_to_the_one_who_asks),
        cmocka_unit_test(a_busy_collector_is_laid_to_those_who_allocate),
        cmocka_unit_test(the_collector_does_not_repeat_what_waste_explains),
        cmocka_unit_test(an_idle_scheduler_is_no_finding),
        cmocka_unit_test(locks_count_once_they_are_contended),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
