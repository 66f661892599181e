/* A part of a line of text, which does not end in a NUL. */
#pragma once

#include "formats/io/input.h"

typedef struct {
    const char *at;
    gsize length;
} RlSlice;

#define RL_SLICE(string) ((RlSlice){string, strlen(string)})

/* The window, as text. */
static inline RlSlice rl_input_text(const RlInput *input)
{
    return (RlSlice){(const char *)input->at, rl_input_length(input)};
}

static inline gboolean rl_slice_is(RlSlice text, const char *word)
{
    return text.length == strlen(word) && memcmp(text.at, word, text.length) == 0;
}

static inline gboolean rl_slice_ends_with(RlSlice text, const char *suffix)
{
    const gsize length = strlen(suffix);
    return text.length >= length && memcmp(text.at + text.length - length, suffix, length) == 0;
}

/* Without any `character` at its end. */
static inline RlSlice rl_slice_chomp(RlSlice text, char character)
{
    while (text.length > 0 && text.at[text.length - 1] == character)
        text.length--;
    return text;
}

static inline RlSlice rl_slice_trim(RlSlice text)
{
    for (; text.length > 0 && g_ascii_isspace(*text.at); text.length--)
        text.at++;
    while (text.length > 0 && g_ascii_isspace(text.at[text.length - 1]))
        text.length--;
    return text;
}

/* Removes and returns what comes before `separator`, or all. */
static inline RlSlice rl_slice_take(RlSlice *text, char separator)
{
    const char *end = memchr(text->at, separator, text->length);
    const RlSlice taken = {text->at, end ? (gsize)(end - text->at) : text->length};
    const gsize used = taken.length + (end != NULL);
    *text = (RlSlice){text->at + used, text->length - used};
    return taken;
}

/* Removes `prefix` if the text begins with it. */
static inline gboolean rl_slice_skip(RlSlice *text, const char *prefix)
{
    if (!rl_has_prefix(text->at, text->length, prefix))
        return FALSE;
    *text = (RlSlice){text->at + strlen(prefix), text->length - strlen(prefix)};
    return TRUE;
}

/* Removes all up to the end of `words` if the text holds them. */
static inline gboolean rl_slice_skip_past(RlSlice *text, const char *words)
{
    const char *found = rl_find_text(text->at, text->length, words);
    if (found)
        *text = (RlSlice){found, text->length - (gsize)(found - text->at)};
    return found && rl_slice_skip(text, words);
}

/* Removes and returns the first characters that are among `set`. */
static inline RlSlice rl_slice_take_any(RlSlice *text, const char *set)
{
    RlSlice taken = {text->at, 0};
    while (taken.length < text->length && text->at[taken.length] &&
           strchr(set, text->at[taken.length]))
        taken.length++;
    *text = (RlSlice){text->at + taken.length, text->length - taken.length};
    return taken;
}

/* Removes and returns what comes after the last `separator`, or all. */
static inline RlSlice rl_slice_take_last(RlSlice *text, char separator)
{
    const char *found = memrchr(text->at, separator, text->length);
    const gsize start = found ? (gsize)(found - text->at) + 1 : 0;
    const RlSlice taken = {text->at + start, text->length - start};
    text->length = start - (found != NULL);
    return taken;
}

/* Removes and returns the leading digits. */
static inline RlSlice rl_slice_take_digits(RlSlice *text)
{
    RlSlice digits = {text->at, 0};
    for (; text->length > 0 && g_ascii_isdigit(*text->at); text->length--, text->at++)
        digits.length++;
    return digits;
}

/* -1 unless it is all digits, and at most 18. */
static inline gint64 rl_slice_number(RlSlice text)
{
    gint64 number = 0;
    if (text.length == 0 || text.length > 18)
        return -1;
    for (gsize i = 0; i < text.length; i++) {
        if (!g_ascii_isdigit(text.at[i]))
            return -1;
        number = number * 10 + (text.at[i] - '0');
    }
    return number;
}
