#include "ui/terminal/theme.h"

enum { OWN = -1, BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE, INK = 16, CHALK = 255 };

struct role_look {
    short any, dark, light; /* of 256 colours; `any` is a mid tone that reads on both */
    short basic;            /* of 8 */
    unsigned attributes;
    unsigned without_colour;
};

/* Rises are orange and falls are blue, which colour-blind readers tell apart too. */
static const struct role_look looks[ROLE_COUNT] = {
    [ROLE_TEXT] = {OWN, OWN, OWN, OWN, 0, 0},
    [ROLE_DIM] = {244, 245, 242, OWN, 0, STYLE_DIM},
    [ROLE_STRONG] = {OWN, OWN, OWN, OWN, STYLE_BOLD, 0},
    [ROLE_ACCENT] = {32, 75, 25, CYAN, 0, 0},
    [ROLE_HEADING] = {32, 75, 25, CYAN, STYLE_BOLD, 0},
    [ROLE_ERROR] = {196, 203, 160, RED, STYLE_BOLD, 0},
    [ROLE_WARM] = {172, 215, 130, YELLOW, 0, 0},
    [ROLE_HOT] = {202, 203, 160, RED, 0, STYLE_BOLD},
    [ROLE_UP] = {202, 209, 166, RED, 0, STYLE_BOLD},
    [ROLE_DOWN] = {33, 75, 26, CYAN, 0, STYLE_BOLD},
    [ROLE_SELECTED] = {OWN, OWN, OWN, OWN, STYLE_REVERSE, 0},
    /* From here on, the colour is the background. */
    [ROLE_MATCH] = {213, 213, 213, MAGENTA, 0, STYLE_BOLD | STYLE_UNDERLINE},
    [ROLE_BLOCK_DIM] = {247, 243, 253, WHITE, 0, STYLE_DIM},
    [ROLE_BLOCK_SAME] = {251, 249, 252, WHITE, 0, 0},
    [ROLE_BLOCK_UP] = {223, 223, 223, YELLOW, 0, 0},
    [ROLE_BLOCK_UP_MUCH] = {209, 209, 209, RED, 0, STYLE_BOLD},
    [ROLE_BLOCK_DOWN] = {153, 153, 153, CYAN, 0, 0},
    [ROLE_BLOCK_DOWN_MUCH] = {75, 75, 75, BLUE, 0, STYLE_BOLD},
    /* Own code is warm and saturated. */
    [ROLE_BLOCK_OWN] = {214, 214, 214, YELLOW, 0, STYLE_BOLD},
    {220, 220, 220, YELLOW, 0, STYLE_BOLD},
    {208, 208, 208, YELLOW, 0, STYLE_BOLD},
    {148, 148, 148, RED, 0, STYLE_BOLD},
    {203, 203, 203, RED, 0, STYLE_BOLD},
    {184, 184, 184, RED, 0, STYLE_BOLD},
    /* Libraries are greyish, and close to the background where that is known. */
    [ROLE_BLOCK_LIBRARY] = {109, 66, 152, CYAN, 0, 0},
    {146, 60, 189, BLUE, 0, 0},
    {108, 65, 151, CYAN, 0, 0},
    {145, 239, 251, BLUE, 0, 0},
    {110, 24, 153, CYAN, 0, 0},
    {138, 95, 181, BLUE, 0, 0},
    {103, 96, 146, CYAN, 0, 0},
    {144, 59, 187, BLUE, 0, 0},
};

struct style theme_style(enum theme theme, int colours, enum role role)
{
    struct role_look look = looks[role];
    short colour = look.basic;

    if (theme == THEME_MONO || colours < 8)
        colour = OWN;
    else if (colours >= 256)
        colour = (short)(theme == THEME_DARK ? look.dark : theme == THEME_LIGHT ? look.light : look.any);
    if (colour == OWN)
        return (struct style){OWN, OWN, look.attributes | look.without_colour};
    if (role < ROLE_MATCH)
        return (struct style){colour, OWN, look.attributes};
    if (colours < 256)
        return (struct style){colour == BLUE || colour == RED ? WHITE : BLACK, colour, look.attributes};
    return (struct style){theme == THEME_DARK && role >= ROLE_BLOCK_LIBRARY ? CHALK : INK, colour,
                          look.attributes};
}
