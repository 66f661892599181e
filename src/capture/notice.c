/* The key and the message of each kind of notice. */
#include <rankline/capture/notice.h>

#include <rankline/base/text.h>

static const struct {
    const char *key, *what, *advice;
    RlHarm harm;
} kinds[RL_N_NOTICES] = {
#define RL_NOTICE(kind, key, harm, what, advice) {key, what, advice, harm},
#include <rankline/capture/notices/all.h>
#undef RL_NOTICE
};

void rl_notice_count(RlNotice *notice, RlLocationUnit unit, guint64 location)
{
    if (notice->count++ == 0 || location < notice->location) {
        notice->unit = unit;
        notice->location = location;
    }
}

const char *rl_notice_key(RlNoticeKind kind)
{
    return kinds[kind].key;
}

RlHarm rl_notice_harm(RlNoticeKind kind)
{
    return kinds[kind].harm;
}

char *rl_notice_message(RlNoticeKind kind, const RlNotice *notice)
{
    const RlShortText location = rl_count_text((gint64)notice->location);
    GString *message = g_string_new(_(kinds[kind].what));
    g_string_append_printf(message, ": %s", rl_count_text((gint64)notice->count).text);
    if (notice->detail)
        g_string_append_printf(message, " (%s)", notice->detail);
    if (notice->unit == RL_AT_BYTE)
        g_string_append_printf(message, _(", first at byte %s"), location.text);
    else if (notice->unit == RL_AT_LINE)
        g_string_append_printf(message, _(", first on line %s"), location.text);
    else if (notice->unit == RL_AT_EVENT)
        g_string_append_printf(message, _(", first at event %s"), location.text);
    g_string_append_printf(message, ". %s", _(kinds[kind].advice));
    return g_string_free(message, FALSE);
}
