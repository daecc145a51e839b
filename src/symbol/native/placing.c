#include "symbol/native/placing.h"

#include <ctype.h>

#include "symbol/demangle.h"
#include "symbol/native/missing.h"

enum { PAGE = 4096, MAX_PAGES = 1 << 19, MAX_PROCESSES = 256, MAX_VAIN_SEARCHES = 32 };

enum numbering { AS_LINKED, AS_OFFSETS };

/* What perf says of a location. */
struct claim {
    uint64_t address;
    const char *name; /* NULL if there is none to check */
    uint32_t offset;  /* within that function, or NONE */
};

struct score {
    size_t placed, agreed, disagreed;
};

static struct claim claim_of(const struct placing *placing, size_t i)
{
    const struct profile *profile = placing->profile;
    uint32_t index = placing->locations->items[i];
    const struct location *location = profile_location(profile, index);
    struct claim claim = {location->address, NULL, profile->clues.items[index].function_offset};

    if (!missing_name(profile, location))
        claim.name = profile_string(
            profile, profile_function(profile, location->lines[location->line_count - 1].function)->name);
    if (claim.name && text_ends_with(claim.name, "@plt")) /* perf makes these up */
        claim.name = NULL;
    return claim;
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* Demanglers differ in much, but not in a function's own name. */
static bool has_last_word(const char *name, const char *mangled)
{
    char *plain = demangle(mangled, "", DEMANGLE_SIMPLE);

    if (!plain)
        return true;

    char *clone = strstr(plain, " [clone"), *end = clone ? clone : plain + strlen(plain), *start;

    while (end > plain && !is_word_byte(end[-1]))
        end--;
    for (*end = '\0', start = end; start > plain && is_word_byte(start[-1]);)
        start--;

    bool found = strstr(name, start);

    free(plain);
    return found;
}

/* But for a version, a suffix such as .abi0, Go's type arguments, and the dots that its linker respells. */
static bool is_same_name(const char *name, const char *symbol)
{
    size_t same = 0;

    while (name[same] && name[same] == symbol[same] && name[same] != '[')
        same++;
    if (strchr("@.[\xc2", name[same]) && strchr("@.[\xc2", symbol[same]))
        return true;
    return demangle_is_mangled(symbol) && !demangle_is_mangled(name) && has_last_word(name, symbol);
}

static bool is_code(const struct placing *placing, uint64_t address)
{
    struct code_range code = elf_file_code(placing->file);

    return address >= code.start && address < code.end;
}

static enum fit judge(const struct placing *placing, struct claim claim, uint64_t address)
{
    const struct elf_symbol *symbol = claim.name ? elf_file_symbol(placing->file, address) : NULL;

    if (!symbol)
        return FIT_UNKNOWN;
    if (claim.offset == NONE || address - symbol->start == claim.offset)
        for (const struct elf_symbol *alias = symbol; alias; alias = elf_file_alias(placing->file, alias))
            if (is_same_name(claim.name, alias->name))
                return FIT_SURE;
    return symbol->sized ? FIT_WRONG : FIT_UNKNOWN;
}

static void count(struct score *score, const struct placing *placing, size_t i, uint64_t address)
{
    placing->addresses[i] = is_code(placing, address) ? address : 0;
    if (!placing->addresses[i])
        return;

    enum fit fit = judge(placing, claim_of(placing, i), address);

    score->placed++;
    score->agreed += fit == FIT_SURE;
    score->disagreed += fit == FIT_WRONG;
}

static struct score place_by_number(const struct placing *placing, enum numbering numbering)
{
    struct score score = {0};

    for (size_t i = 0; i < placing->locations->count; i++) {
        uint64_t address = claim_of(placing, i).address;

        count(&score, placing, i,
              numbering == AS_LINKED ? address : elf_file_code_at_offset(placing->file, address));
    }
    return score;
}

typedef ARRAY(uint64_t) shift_list;

/* By the shift that bears the claim out, or else by one that leads into the code. 0 without either. */
static uint64_t shift_back(const struct placing *placing, const shift_list *shifts, struct claim claim)
{
    uint64_t address = 0;

    array_each (shift, shifts) {
        if (!is_code(placing, claim.address - *shift))
            continue;
        address = claim.address - *shift;
        if (judge(placing, claim, address) == FIT_SURE)
            break;
    }
    return address;
}

/* A file is loaded at the start of a page, so a function is sought at one place in each. 0 unless one fits.
 */
static uint64_t search_pages(const struct placing *placing, struct claim claim)
{
    struct code_range code = elf_file_code(placing->file);
    uint64_t address = code.start / PAGE * PAGE + claim.address % PAGE, found = 0;

    for (int page = 0; page < MAX_PAGES && address < code.end; page++, address += PAGE) {
        if (judge(placing, claim, address) != FIT_SURE)
            continue;
        if (found)
            return 0;
        found = address;
    }
    return found;
}

/* For addresses in processes, each of which has the file at a place of its own. */
static struct score place_by_names(const struct placing *placing)
{
    shift_list shifts = {0};
    struct score score = {0};

    for (size_t i = 0, vain = 0;
         i < placing->locations->count && shifts.count < MAX_PROCESSES && vain < MAX_VAIN_SEARCHES; i++) {
        struct claim claim = claim_of(placing, i);

        if (!claim.name || claim.offset == NONE || claim.address < elf_file_code(placing->file).end ||
            shift_back(placing, &shifts, claim))
            continue;

        uint64_t address = search_pages(placing, claim);

        if (address)
            array_push(&shifts, claim.address - address);
        vain += !address;
    }
    for (size_t i = 0; i < placing->locations->count; i++)
        count(&score, placing, i, shift_back(placing, &shifts, claim_of(placing, i)));
    array_free(&shifts);
    return score;
}

/* A walk by frame pointers through code without them yields a few addresses that are none. */
static bool is_sound(const struct placing *placing, struct score score, bool is_known)
{
    return score.placed * 10 >= placing->locations->count * 9 &&
           score.disagreed <= (is_known ? score.agreed : 0);
}

enum fit placing_find(const struct placing *placing, bool is_known)
{
    enum numbering likely = elf_file_is_movable(placing->file) ? AS_OFFSETS : AS_LINKED;
    struct score score = place_by_number(placing, likely);

    if (score.placed < placing->locations->count || score.disagreed) {
        struct score first = score;

        score = place_by_number(placing, likely == AS_LINKED ? AS_OFFSETS : AS_LINKED);
        if (score.placed - score.disagreed <= first.placed - first.disagreed)
            score = place_by_number(placing, likely);
    }
    if (!is_sound(placing, score, is_known))
        score = place_by_names(placing);
    if (!is_sound(placing, score, is_known))
        return FIT_WRONG;
    return is_known || score.agreed ? FIT_SURE : FIT_UNKNOWN;
}
