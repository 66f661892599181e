/* Undoes a terminal's escapes and backspaces, and a web page's no-break spaces. */
#include "console.h"

#define NO_BREAK_SPACE "\xc2\xa0"

const char *rl_find_terminal_code(RlSlice text)
{
    static const char *const codes[] = {"\033", "\b", NO_BREAK_SPACE};
    const char *first = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(codes); i++) {
        const char *found =
            rl_find_text(text.at, first ? (gsize)(first - text.at) : text.length, codes[i]);
        first = found ? found : first;
    }
    return first;
}

/* Returns the end of the sequence whose ESC is just before `at`. */
static const char *skip_escape(const char *at, const char *end)
{
    if (at < end && *at == ']') {
        /* A window's title runs to a BEL, or to the next ESC. */
        while (at < end && *at != '\a' && *at != '\033')
            at++;
        return at + (at < end && *at == '\a');
    }
    const gboolean has_parameters = at < end && *at == '[';
    at += has_parameters;
    while (at < end && *at >= ' ' && *at <= (has_parameters ? '?' : '/'))
        at++;
    return at + (at < end);
}

gsize rl_apply_terminal_codes(char *text, gsize length)
{
    char *out = text;
    for (const char *at = text, *end = text + length; at < end;) {
        if (*at == '\033') {
            at = skip_escape(at + 1, end);
        } else if (*at == '\b') {
            out -= out > text;
            at++;
        } else if (rl_has_prefix(at, (gsize)(end - at), NO_BREAK_SPACE)) {
            *out++ = ' ';
            at += strlen(NO_BREAK_SPACE);
        } else {
            *out++ = *at++;
        }
    }
    return (gsize)(out - text);
}
