/* Writing an element of HTML. */
#pragma once

#include <glib.h>

/* `tag` may have attributes. `text` is escaped. */
static inline void rl_html_element(GString *out, const char *tag, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(out, "<%s>%s</%.*s>\n", tag, escaped, (int)strcspn(tag, " "), tag);
}
