/* Text from a capture made safe to show, and typed text parsed. */
#pragma once

#include <rankline/base/digits.h>

/* Valid UTF-8 in which broken bytes, control characters and direction overrides read "\xNN".
 * The caller frees it. */
char *rl_text_safe(const char *bytes, gsize length);

/* Whether every byte is printable ASCII, so that rl_text_safe() would change nothing. */
gboolean rl_text_is_plain(const char *bytes, gsize length);

/* Append `text` as a quoted JSON string, and as one word for a POSIX shell. */
void rl_text_append_json(GString *out, const char *text);
void rl_text_append_shell(GString *out, const char *text);

/* Reads a decimal such as "12", "0.25" or "1e-3", times ten to the power of `places` and rounded,
 * without passing through a double. FALSE if it is not a number or is too large. */
gboolean rl_parse_decimal(const char *text, gsize length, guint places, gint64 *scaled);

/* The index of `word` among the NULL-terminated `choices`; `fallback` if `word` is NULL; or -1,
 * with an error that names `option` and lists the choices. */
int rl_parse_choice(const char *option, const char *word, const char *const *choices, int fallback,
                    GError **error);
