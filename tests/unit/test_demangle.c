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
    expect("app`a::B<c::D*>::e+0x1c", DEMANGLE_SIMPLE, "app`a::B::e+0x1c");
    expect("a::b(c::D) const [clone .cold]", DEMANGLE_SIMPLE, "a::b const [clone .cold]");
    expect("a::b<4ul> (b.cc:7)", DEMANGLE_SIMPLE, "a::b (b.cc:7)");
    expect("Table<Row>::operator[]_[i]", DEMANGLE_SIMPLE, "Table::operator[]_[i]");
    expect("f(std::string)", DEMANGLE_SIMPLE, "f");
    assert_owned_equal(demangle("a::B<c::D>::e", "b.hpp", DEMANGLE_SIMPLE), "a::B::e");
    assert_null(demangle("a::B<c::D>::e", "", DEMANGLE_SIMPLE));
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

static void rust_loses_only_escapes_and_hash(void **state)
{
    expect("<a::B<fn() -> u8> as c::D>::e::h0123456789abcdef", DEMANGLE_SIMPLE,
           "<a::B<fn() -> u8> as c::D>::e");
    expect("_$LT$a..B$u20$as$u20$c..D$GT$::e::h0123456789abcdef", DEMANGLE_SIMPLE, "<a::B as c::D>::e");
    expect("a::f_$LT$$RF$u8$C$b..C$GT$::_$u7b$$u7b$closure$u7d$$u7d$", DEMANGLE_SIMPLE,
           "a::f_<&u8,b::C>::{{closure}}");
}

/* Each @ of a form takes each word in turn. Names that stay as they are cannot merge. */
static void nothing_but_cpp_merges(void **state)
{
    static const char *const forms[] = {
        /* Rust */
        "shop::@<@>::@", "core::ptr::drop_in_place<@::@>", "<@ as shop::@<@>>::get", "app`<shop::@ as @>::@",
        "shop::_<impl @ for @>::@", "shop::<impl @<@>>::@", "shop::@::<@, @>", "shop::@<@>::@::{{closure}}",
        "shop::{impl#0}::@<&mut [@; 4], *const @>", "call_once<fn(@) -> @, (@,)>", "std::rt::@<dyn @ + @>",
        "shop::int::operator::@<&@, @::long>",
        /* Python */
        "py::@.<locals>.<@>:/srv/@.py", "py::<@>:<frozen @>", "@.<@> (@.py:3)", "py::@:<@>",
        /* Ruby and Crystal */
        "Shop::@#<=>", "Shop::@#<<", "block (2 levels) in <class:@::@>", "Shop::@.@(@)", "Shop::@#@ - (@)",
        "*Shop::@(@)#push<@>:Nil",
        /* Perl and PHP */
        "Shop::@::__ANON__(@.pm:10)", "Shop::@::__ANON__[(eval 3)[@.pm:4]:1]", "main::CORE:@(@)",
        "Shop\\@::{closure}(@)", "@::{closure:@::@():3}",
        /* .NET */
        "instance void [Shop] Shop.@+<@>d__4::MoveNext()[Optimized]",
        "void [Shop] @::@(int32, @)[QuickJitted]", "Shop!Shop.@.<@>b__0(int)", "Shop.List`1::@(@)",
        "Shop.@:@<int> (@)", "@::<@>g__Local|0_0(int)",
        /* Java, Julia, Go, JavaScript and Swift */
        "Lshop/@;::@(I)V", "L@;::<init>", "shop.@::@(int)", "@(x::@, y::@)", "@(::@)",
        "main.(*@).@[chan<- int]", "RegExp: @::(@)<@>", "specialized @<@>.@(_:)"};
    static const char *const words[] = {"Cart", "item", "T", "u8", "bool", "char", "größe", "_"};
    text_buffer name = {0};

    for (size_t form = 0; form < COUNT_OF(forms); form++)
        for (size_t choice = 0; choice < COUNT_OF(words) * COUNT_OF(words) * COUNT_OF(words); choice++) {
            size_t rest = choice;

            name.count = 0;
            for (const char *at = forms[form]; *at; at++) {
                if (*at != '@') {
                    text_append(&name, at, 1);
                    continue;
                }
                text_add(&name, words[rest % COUNT_OF(words)]);
                rest /= COUNT_OF(words);
            }
            for (enum demangling level = 0; level <= DEMANGLE_NONE; level++)
                expect(text_of(&name), level, text_of(&name));
        }
    array_free(&name);
    assert_null(demangle("Cart<int>::get", "cart.rs", DEMANGLE_SIMPLE));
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
        cmocka_unit_test(cpp_has_four_levels),    cmocka_unit_test(cpp_keeps_operators_and_drops_suffixes),
        cmocka_unit_test(rust_has_two_schemes),   cmocka_unit_test(demangled_names_are_simplified),
        cmocka_unit_test(other_languages_stay),   cmocka_unit_test(hostile_names_stay_mangled),
        cmocka_unit_test(a_profile_is_renamed),   cmocka_unit_test(rust_loses_only_escapes_and_hash),
        cmocka_unit_test(nothing_but_cpp_merges),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
