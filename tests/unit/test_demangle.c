#include "support.h"
#include "symbol/native/symbolize.h"

static void expect(const char *name, enum demangling level, const char *expected)
{
    char *text = demangle(name, "", level);

    assert_owned_equal(text ? text : xstrdup(name), expected);
}

static void need_demangler(void)
{
#ifndef HAVE_IBERTY
    skip();
#endif
}

static void cpp_has_four_levels(void **state)
{
    const char *name = "_ZNSt6vectorIiSaIiEE9push_backERKi";

    need_demangler();
    expect(name, DEMANGLE_SIMPLE, "std::vector::push_back");
    expect(name, DEMANGLE_TEMPLATES, "std::vector<int, std::allocator<int> >::push_back");
    expect(name, DEMANGLE_FULL, "std::vector<int, std::allocator<int> >::push_back(int const&)");
    expect(name, DEMANGLE_NONE, name);
}

static void cpp_keeps_operators_and_drops_suffixes(void **state)
{
    need_demangler();
    expect("_ZN1AlsEi", DEMANGLE_SIMPLE, "A::operator<<");
    expect("_ZN1AltIiEEbT_", DEMANGLE_SIMPLE, "A::operator<");
    expect("_ZN1AIiEptEv", DEMANGLE_SIMPLE, "A::operator->");
    expect("_ZZ4mainENKUliE_clEi", DEMANGLE_SIMPLE, "main::{lambda(int)#1}::operator()");
    expect("_ZN12_GLOBAL__N_14workEi", DEMANGLE_SIMPLE, "(anonymous namespace)::work");
    expect("_ZN3foo3barIiEEvT_.isra.0", DEMANGLE_FULL, "void foo::bar<int>(int)");
    expect("_ZN3foo3bazEv@plt", DEMANGLE_SIMPLE, "foo::baz");
}

static void rust_has_two_schemes(void **state)
{
    need_demangler();
    expect("_ZN4core3fmt5write17h0123456789abcdefE", DEMANGLE_SIMPLE, "core::fmt::write");
    expect("_ZN4core3ptr14drop$LT$u8$GT$17h0123456789abcdefE.llvm.12", DEMANGLE_SIMPLE,
           "core::ptr::drop<u8>");
    expect("_RNvCs15kBYyAo9fc_7mycrate7example", DEMANGLE_SIMPLE, "mycrate::example");
    expect("_RNvXCs15kBYyAo9fc_7mycrateINtB2_3FoolENtB2_5Trait3foo", DEMANGLE_SIMPLE,
           "<mycrate::Foo<i32> as mycrate::Trait>::foo");
}

static void demangled_names_are_simplified(void **state)
{
    expect("std::vector<int>::push_back(int const&)", DEMANGLE_SIMPLE, "std::vector::push_back");
    expect("std::vector<int>::push_back(int const&)", DEMANGLE_TEMPLATES, "std::vector<int>::push_back");
    expect("a::b<(1>2), void (*)(int)>(int)", DEMANGLE_SIMPLE, "a::b");
    expect("(anonymous namespace)::A::operator()(int)", DEMANGLE_SIMPLE,
           "(anonymous namespace)::A::operator()");
    expect("<a::B<fn() -> u8> as c::D>::e::h0123456789abcdef", DEMANGLE_SIMPLE, "<a::B as c::D>::e");
    expect("max<int>", DEMANGLE_SIMPLE, "max");
    assert_null(demangle("std::vector<std::pair<in", "", DEMANGLE_SIMPLE));
}

static void other_languages_stay(void **state)
{
    const char *const names[] = {"<genexpr>",
                                 "f.<locals>.g",
                                 "main.(*T).F[go.shape.int]",
                                 "java.util.Map.<init>",
                                 "f(::Int64)",
                                 "List<T>.Add",
                                 "_Run",
                                 "_Zap",
                                 ""};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_null(demangle(names[i], "", DEMANGLE_SIMPLE));
    assert_null(demangle("f(x::Int64)", "a.jl", DEMANGLE_SIMPLE));
    assert_null(demangle("block (2 levels) in <class:A::B>", "a.rb", DEMANGLE_SIMPLE));
}

static void hostile_names_stay_mangled(void **state)
{
    text_buffer name = {0};

    text_add(&name, "_Z1f");
    for (int i = 0; i < 100000; i++) {
        text_add(&name, "P");
        if (i == 8000 || i == 99999) {
            text_add(&name, "i");
            assert_null(demangle(text_of(&name), "", DEMANGLE_FULL));
            name.count--;
        }
    }
    assert_null(demangle("_RNvMINvC1a1bFGzzzzzzzzz_EuEu1c", "", DEMANGLE_FULL));
    /* Each parameter is a pair of the one before. */
    name.count = 0;
    text_add(&name, "_Z1f1AIiiE");
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
        text_addf(&name, "S_IS%c_S%c_E", *digit, *digit);
    assert_null(demangle(text_of(&name), "", DEMANGLE_FULL));
    array_free(&name);
}

static void a_profile_is_renamed(void **state)
{
    need_demangler();

    struct profile *profile = test_profile("main;_Z1fi 1\nmain;_Z1gv+_Z1fi 2");
    struct symbolizer symbolizer = {0};
    struct error err;

    require_ok(symbolize(&symbolizer, profile, SIDE_NEW, NULL, &err), &err);
    assert_null(symbolizer_warning(&symbolizer));
    symbolizer_free(&symbolizer);

    struct session *session = test_session_on(profile);

    assert_stacks(session, "main;f 1, main;g+f 2");
    test_session_free(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpp_has_four_levels),  cmocka_unit_test(cpp_keeps_operators_and_drops_suffixes),
        cmocka_unit_test(rust_has_two_schemes), cmocka_unit_test(demangled_names_are_simplified),
        cmocka_unit_test(other_languages_stay), cmocka_unit_test(hostile_names_stay_mangled),
        cmocka_unit_test(a_profile_is_renamed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
