#include "symbol/cpp_name.h"

#include "symbol/clone.h"
#include "symbol/words.h"

#define CPP_EXTENSIONS "cc cpp cxx c++ C cu cuh mm h hh hpp hxx h++ tcc ipp inl"
#define OTHER_EXTENSIONS "rs go py rb php jl java kt scala cs fs js mjs cjs ts lua pl pm swift dart cr R"

/* The length of an operator's name whose brackets open nothing, or 0. */
static size_t operator_length(const char *name, const char *at)
{
    static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "()",  "<",  ">"};
    const size_t word = strlen("operator");

    if (*at != 'o' || !text_starts_with(at, "operator") || (at > name && is_word(at[-1])))
        return 0;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_starts_with(at + word, signs[i]))
            return word + strlen(signs[i]);
    return 0;
}

/* One past the bracket that closes the one at `open`, or NULL. Within parentheses, < and > may compare. */
static const char *past_group(const char *name, const char *open)
{
    size_t angles = 0, parentheses = 0;

    for (const char *at = open; *at; at += MAX(operator_length(name, at), 1)) {
        if (*at == '(')
            parentheses++;
        else if (*at == ')' && parentheses)
            parentheses--;
        else if (*at == '<' && !parentheses)
            angles++;
        else if (*at == '>' && !parentheses && at[-1] != '-')
            angles--;
        if (!angles && !parentheses)
            return at + 1;
    }
    return NULL;
}

char *cpp_name_drop_groups(const char *name, const char *openers)
{
    text_buffer out = {0};

    for (const char *at = name; at && *at;) {
        size_t length = operator_length(name, at);

        if (!length && at > name && strchr(openers, *at) && !strchr(":<(&, ", at[-1])) {
            at = past_group(name, at);
        } else if (length && text_starts_with(at + length, " <") && strchr(openers, '<')) {
            text_append(&out, at, length);
            at = past_group(name, at + length + 1);
        } else if (length && at[length] && strchr(openers, at[length])) {
            text_append(&out, at, length);
            at = past_group(name, at + length);
        } else {
            text_append(&out, at, MAX(length, 1));
            at += MAX(length, 1);
        }
        if (!at) { /* unbalanced, as when a profiler has cut the name short */
            out.count = 0;
            text_add(&out, name);
        }
    }
    return text_take(&out);
}

static size_t word_length(const char *at)
{
    size_t length = 0;

    while (is_word(at[length]))
        length++;
    return length;
}

/* Without what profilers add: app`f, app!f, f (a.cc:7), f_[k], f+0x1c, f@plt, f.cold, f [clone .cold]. */
static char *copy_bare(const char *name)
{
    static const char *const tails[] = {" [clone ", "_[k]", "_[i]", "_[j]", "+0x", "@plt", "@@", "@GLIBC"};
    size_t module = strcspn(name, "`!:<( ");
    char *bare = xstrdup(module && name[module] && strchr("`!", name[module]) ? name + module + 1 : name);
    char *place = strrchr(bare, '(');

    if (place && place > bare && place[-1] == ' ' && strchr(place, '.') && !strpbrk(place, "<>"))
        place[-1] = '\0';
    for (size_t i = 0; i < COUNT_OF(tails); i++)
        if (strstr(bare, tails[i]))
            *strstr(bare, tails[i]) = '\0';
    bare[clone_find_suffix(bare) - bare] = '\0';
    return bare;
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && !text_starts_with(text, *starts))
        starts++;
    return *starts;
}

/* One past the piece of a C++ name that starts here, or NULL if it is none. Template arguments are one. */
static const char *past_piece(const char *name, const char *at)
{
    static const char *const made_up[] = {"{lambda(", "{unnamed",   "{default arg",
                                          "[abi:",    "`anonymous", NULL};
    size_t word = word_length(at);

    if (is_one_of(at, word, "operator")) {
        size_t sign = MAX(operator_length(name, at), word + strspn(at + word, "+-*/%^&|~!=,[]\""));

        at += sign + text_starts_with(at + sign, " <");
        return *at == '<' ? past_group(name, at) : at;
    }
    if (word)
        return at + (text_starts_with(at, "non-virtual ") ? strlen("non-virtual") : word);
    if (*at == '<')
        return at > name && (is_word(at[-1]) || at[-1] == ']') ? past_group(name, at) : NULL;
    if (starts_with_any(at, made_up))
        return at + 1 + strcspn(at + 1, *at == '{' ? "#}" : "]'");
    if (*at == '#' || *at == '[') { /* a lambda's number, or an array's size */
        const char *end = at + 1 + strspn(at + 1, "0123456789");

        return *end == (*at == '#' ? '}' : ']') ? end : NULL;
    }
    if (*at == ':' || *at == '.')
        return text_starts_with(at, "::") ? at + 2 : text_starts_with(at, "...") ? at + 3 : NULL;
    return strchr(" ()*&,~$'}]", *at) ? at + 1 : NULL;
}

struct shape {
    bool is_scoped, has_parameters, has_arguments;
    bool starts_with_class; /* which no Rust path does */
};

/* Fails for what C++ cannot be, such as Ruby's A::B#c, Perl's A::f(A.pm:7) and the dots of .NET and Java. */
static bool find_shape(const char *name, struct shape *shape)
{
    size_t depth = 0;

    for (const char *at = name; *at;) {
        bool follows_name = !depth && at > name && at[-1] != ' ' && at[-1] != ':';

        shape->is_scoped |= *at == ':' && follows_name;
        shape->has_parameters |= *at == '(' && follows_name;
        shape->has_arguments |= *at == '<';
        depth += *at == '(';
        depth -= *at == ')' && depth;
        if (!(at = past_piece(name, at)))
            return false;
    }
    shape->starts_with_class = isupper((unsigned char)*name) || name[word_length(name)] == '<';
    return !isdigit((unsigned char)*name);
}

/* Rust writes a::B<c::D>::e too, but nothing like these. */
static bool has_cpp_spelling(const char *name)
{
    static const char *const marks[] = {"> >",      " const", "::~",     "anonymous namespace",
                                        "{lambda(", "[abi:",  "std::__", "__gnu_cxx::"};

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(name, marks[i]))
            return true;
    for (const char *at = name; *at; at += MAX(word_length(at), 1)) {
        const char *end = at + word_length(at);
        size_t length = (size_t)(end - at);
        bool is_first = at == name || at[-1] != ':';

        if (!length)
            continue;
        if (*end == '*' || *end == '&' || text_starts_with(end, ">*") || text_starts_with(end, ">&") ||
            (is_one_of(at, length, "operator") && *end && *end != ':'))
            return true;
        if (is_first && *end != ':' &&
            is_one_of(at, length, "void int long short unsigned float double wchar_t"))
            return true;
        if (is_first && text_starts_with(at, "std::") && end[2 + word_length(end + 2)] == '<')
            return true;
        if (isdigit((unsigned char)*at) && strchr("ul", end[-1]))
            return true;
    }
    return false;
}

bool cpp_name_is_certain(const char *name, const char *file)
{
    if (!strchr(name, '<') && !(strchr(name, ':') && strchr(name, '(')))
        return false;

    const char *dot = strrchr(file, '.'), *extension = dot ? dot + 1 : "";

    if (is_one_of(extension, strlen(extension), OTHER_EXTENSIONS))
        return false;

    char *bare = copy_bare(name);
    struct shape shape = {0};
    bool is_certain =
        find_shape(bare, &shape) && (shape.has_arguments || strstr(bare, "::")) &&
        (is_one_of(extension, strlen(extension), CPP_EXTENSIONS) || strstr(file, "/c++/") ||
         (shape.is_scoped && (shape.has_parameters || shape.starts_with_class)) ||
         (shape.has_parameters && (shape.has_arguments || strstr(bare, "std::"))) || has_cpp_spelling(bare));

    free(bare);
    return is_certain;
}
