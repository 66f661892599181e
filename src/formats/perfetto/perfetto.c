/* Helpers for the times and names in Perfetto's events. */
#include "perfetto.h"

gboolean rl_perfetto_advance(RlPerfetto *reader)
{
    if (G_UNLIKELY(++reader->order == RL_NONE))
        rl_builder_refuse(reader->events.builder, _("events"), RL_NONE - 1);
    return !rl_builder_error(reader->events.builder);
}

RlShortText rl_perfetto_id(const RlPerfetto *reader, gint64 id)
{
    RlShortText text = rl_id_text(id);
    if (reader->machine->id != 0)
        g_snprintf(text.text, sizeof text.text, "%" G_GINT64_FORMAT "@%u", id, reader->machine->id);
    return text;
}

void rl_perfetto_skip(RlPerfetto *reader, RlOtherKind kind, gsize count)
{
    if (count == 0)
        return;
    rl_notice_count(&reader->others[kind], RL_AT_EVENT, reader->order);
    reader->others[kind].count += count - 1;
}

gboolean rl_perfetto_check_time(RlPerfetto *reader, gint64 ns)
{
    const gboolean valid = ns >= 0 && ns <= RL_MAX_TICK;
    if (!valid)
        rl_perfetto_notice(reader, RL_NOTICE_BAD_EVENT);
    return valid;
}

/* A text is cut one byte past the longest name, so that a longer name is still refused. */
guint32 rl_perfetto_text(RlPerfetto *reader, const char *string)
{
    if (!string || !*string || rl_builder_error(reader->events.builder))
        return RL_NONE;
    const guint32 text =
        rl_names_add(&reader->texts, string, strnlen(string, RL_MAX_NAME_BYTES + 1));
    const gboolean stored = text != RL_NONE && (text < reader->functions.length ||
                                                RL_APPEND(&reader->functions, guint32, RL_NONE));
    return rl_perfetto_need(reader, stored) ? text : RL_NONE;
}

guint32 rl_perfetto_function(RlPerfetto *reader, guint32 text)
{
    RlBuilder *builder = reader->events.builder;
    if (text == RL_NONE)
        return rl_builder_function(builder, RL_UNNAMED, strlen(RL_UNNAMED));
    guint32 *function = &RL_ITEMS(&reader->functions, guint32)[text];
    if (*function == RL_NONE)
        *function = rl_builder_function(builder, rl_names_get(&reader->texts, text),
                                        rl_names_length(&reader->texts, text));
    return *function;
}

guint32 rl_perfetto_name_series(RlPerfetto *reader, const char *name, const char *unit,
                                const char *owner)
{
    GString *full = g_string_assign(reader->scratch, *name ? name : RL_UNNAMED);
    if (*unit && !(*unit == '%' && strchr(name, '%')))
        g_string_append_printf(full, " [%s]", unit);
    if (*owner)
        g_string_append_printf(full, " (%s)", owner);
    const guint32 plain = rl_perfetto_text(reader, full->str);
    const guint32 before = rl_map_get(&reader->namesakes, plain);
    const guint32 count = before == RL_NONE ? 1 : before + 1;
    rl_perfetto_need(reader, rl_map_set(&reader->namesakes, plain, count));
    if (count > 1)
        g_string_append_printf(full, " #%u", count);
    return rl_perfetto_text(reader, full->str);
}

void rl_perfetto_intern(RlPerfetto *reader, RlInternedTable table, guint64 iid, guint32 value)
{
    if (value != RL_NONE)
        rl_perfetto_need(
            reader, rl_map_set(&reader->sequence->interned, rl_interned_key(table, iid), value));
}
