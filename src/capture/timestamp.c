/* Writes and parses times, in plain units and in the Neutrino utility's. */
#include <rankline/capture/timestamp.h>

#include <locale.h>
#include <math.h>

/* Rows 999,847 ns apart count as 1 ms apart: they may fall short by one part in so many. */
#define SPACING_SLACK_PARTS 20

const char *const rl_since_words[] = {"absolute", "start", "previous", "multilevel", NULL};
const char *const rl_units_words[] = {"ns", "human", "plain", NULL};

static const struct {
    gint64 ns;
    const char *name;
    const char *spellings[5];
} units[] = {
    {1, NC_("unit", "ns"), {"ns", "нс"}},
    {RL_US, NC_("unit", "µs"), {"us", "µs", "μs", "мкс"}},
    {RL_MS, NC_("unit", "ms"), {"ms", "мс"}},
    {RL_SECOND, NC_("unit", "s"), {"s", "с"}},
};

/* The locale's words, looked up once: a listing asks millions of times. */
typedef struct {
    char point[8];
    gsize point_length;
    struct {
        char text[16];
        gsize length;
    } units[G_N_ELEMENTS(units)];
} Words;

G_NO_INLINE static void find_words(Words *found)
{
    found->point_length =
        MIN(g_strlcpy(found->point, localeconv()->decimal_point, sizeof found->point),
            sizeof found->point - 1);
    for (gsize unit = 0; unit < G_N_ELEMENTS(units); unit++) {
        g_snprintf(found->units[unit].text, sizeof found->units[unit].text, " %s",
                   g_dpgettext2(GETTEXT_PACKAGE, "unit", units[unit].name));
        found->units[unit].length = strlen(found->units[unit].text);
    }
}

static const Words *words(void)
{
    static _Thread_local Words found;
    if (G_UNLIKELY(found.point_length == 0))
        find_words(&found);
    return &found;
}

gint64 rl_timestamp_of_record(const RlCapture *capture, RlCallRecord call, RlSince since)
{
    const RlTrack *track = rl_capture_track(capture, call.track);
    const guint32 enter = call.enter;
    const gint64 start = rl_track_tick(track, enter);
    if (since == RL_SINCE_BOOT || since == RL_SINCE_START)
        return since == RL_SINCE_BOOT ? start : start - capture->facts->start_ns;
    if (enter == 0)
        return 0;
    /* The record before an enter either enters the parent or leaves the previous sibling. */
    if (since == RL_SINCE_SIBLING) {
        const gboolean first_child =
            rl_track_depth(track, enter - 1) < rl_track_depth(track, enter);
        return start - rl_track_tick(track, first_child ? enter - 1
                                                        : rl_track_find_enter(track, enter - 1));
    }
    return start - rl_track_tick(track, rl_track_record_of_ordinal(
                                            track, rl_track_ordinal(track, enter) - 1));
}

static inline char *write_group(char *out, guint64 value, char suffix)
{
    out = rl_write_decimal(out, value);
    *out = suffix;
    return out + 1;
}

G_NO_INLINE static char *write_human(char *out, guint64 ns)
{
    const guint64 seconds = ns / RL_SECOND;
    if (seconds > 0) {
        out = write_group(out, seconds / 3600, ':');
        out = write_group(out, seconds / 60 % 60, ':');
        out = write_group(out, seconds % 60, ' ');
    }
    if (ns >= RL_MS)
        out = write_group(out, ns / RL_MS % 1000, 'm');
    if (ns >= RL_US)
        out = write_group(out, ns / RL_US % 1000, 'u');
    return write_group(out, ns % 1000, 'n');
}

/* Writes the digits after the point, with no trailing zeros. Not for zero. */
static inline char *write_billionths(char *out, guint32 fraction)
{
    guint64 digits = rl_three_digits[fraction / 1000000] |
                     (guint64)rl_three_digits[fraction / 1000 % 1000] << 24;
    if (fraction % 1000 > 0) {
        out = rl_write_digits(out, digits, 6);
        digits = rl_three_digits[fraction % 1000];
    }
    return rl_write_digits(out, digits, 8 - (guint)__builtin_clzll(digits) / 8);
}

/* Writes `ns` in the largest unit that it fills, with no trailing zeros. */
static char *write_plain(char *out, guint64 ns)
{
    const Words *local = words();
    const gsize unit = (gsize)(ns >= RL_US) + (ns >= RL_MS) + (ns >= RL_SECOND);
    const guint64 billionths = ns * (guint64)units[G_N_ELEMENTS(units) - 1 - unit].ns;
    const guint32 fraction = (guint32)(billionths % RL_SECOND);
    out = rl_write_decimal(out, billionths / RL_SECOND);
    /* Copies of a fixed size are a single move; what they write too much is written over. */
    if (fraction > 0) {
        out = (char *)memcpy(out, local->point, sizeof local->point) + local->point_length;
        out = write_billionths(out, fraction);
    }
    return (char *)memcpy(out, local->units[unit].text, sizeof local->units[unit].text) +
           local->units[unit].length;
}

char *rl_timestamp_write(char *out, gint64 ns, RlUnits style)
{
    if (ns < 0)
        *out++ = '-';
    const guint64 size = ns < 0 ? -(guint64)ns : (guint64)ns;
    if (style == RL_UNITS_NS)
        return rl_write_decimal(out, size);
    return style == RL_UNITS_HUMAN ? write_human(out, size) : write_plain(out, size);
}

RlShortText rl_timestamp_text(gint64 ns, RlUnits style)
{
    RlShortText result;
    *rl_timestamp_write(result.text, ns, style) = '\0';
    return result;
}

RlShortText rl_column_time_text(const RlFacts *facts, gint64 ns, gint64 spacing_ns)
{
    /* The unit leaves the capture's end at least two whole digits. */
    const gint64 tenth = (facts->end_ns - facts->start_ns) / 10;
    const gsize unit = (gsize)(tenth >= RL_US) + (tenth >= RL_MS) + (tenth >= RL_SECOND);
    gint64 step = units[unit].ns;
    int decimals = 0;
    for (; step - step / SPACING_SLACK_PARTS > MAX(spacing_ns, 1); step /= 10)
        decimals++;
    const gint64 steps = ns / step + (ns % step * 2 >= step), per_unit = units[unit].ns / step;
    return rl_short_text("%s%s%s%.*d%s", facts->positions == RL_POSITIONS_ESTIMATED ? "≈ " : "",
                         rl_count_text(steps / per_unit).text, decimals ? words()->point : "",
                         decimals, (int)(steps % per_unit), words()->units[unit].text);
}

RlShortText rl_duration_text(double ns)
{
    const double size = MIN(fabs(ns), (double)RL_MAX_TICK);
    const double seconds = round(size / RL_SECOND);
    if (seconds < 100) {
        double precision = 1;
        while (size >= 1000 * precision)
            precision *= 10;
        return rl_timestamp_text((gint64)(round(ns / precision) * precision), RL_UNITS_PLAIN);
    }
    const RlShortText length =
        seconds < 3600 ? rl_short_text(_("%.0f min %.0f s"), floor(seconds / 60), fmod(seconds, 60))
                       : rl_short_text(_("%.0f h %.0f min"), floor(seconds / 3600),
                                       fmod(floor(seconds / 60), 60));
    return ns < 0 ? rl_short_text("-%s", length.text) : length;
}

RlShortText rl_signed_duration_text(const char *sign, gint64 ns)
{
    if (!*sign)
        return rl_duration_text((double)ns);
    const RlShortText length = rl_duration_text((double)ns);
    RlShortText result;
    const gsize used = strlen(sign);
    memcpy(result.text, sign, used);
    memcpy(result.text + used, length.text, sizeof result.text - used);
    result.text[sizeof result.text - 1] = '\0';
    return result;
}

/* Reads digits and the `suffix` after them, if that is what comes next, and adds them up. */
static inline gboolean take_group(const char **text, const char *end, char suffix, gint64 scale,
                                  gint64 *ns)
{
    const char *at = *text;
    gint64 value = 0;
    for (; at < end && g_ascii_isdigit(*at); at++) {
        if (value > RL_MAX_TICK / 10)
            return FALSE;
        value = value * 10 + (*at - '0');
    }
    if (at == *text || (suffix && (at == end || *at++ != suffix)) ||
        value > (RL_MAX_TICK - *ns) / scale)
        return FALSE;
    *ns += value * scale;
    *text = at;
    return TRUE;
}

gboolean rl_timestamp_parse(const char *text, gsize length, gint64 *ns)
{
    const char *end = text + length;
    *ns = 0;
    if (length == 0 || end[-1] != 'n')
        return take_group(&text, end, '\0', 1, ns) && text == end;
    if (take_group(&text, end, ':', RL_HOUR, ns) &&
        !(take_group(&text, end, ':', 60 * RL_SECOND, ns) &&
          take_group(&text, end, ' ', RL_SECOND, ns)))
        return FALSE;
    take_group(&text, end, 'm', RL_MS, ns);
    take_group(&text, end, 'u', RL_US, ns);
    return take_group(&text, end, 'n', 1, ns) && text == end;
}

gboolean rl_plain_time_parse(const char *text, gsize length, gint64 *ns)
{
    RlShortText copy;
    if (length >= sizeof copy.text || length == 0 || !g_ascii_isdigit(*text))
        return FALSE;
    memcpy(copy.text, text, length);
    copy.text[length] = '\0';
    char *point = strchr(copy.text, ',');
    const char *space = strchr(copy.text, ' ');
    if (point)
        *point = '.';
    for (guint unit = 0; space && unit < G_N_ELEMENTS(units); unit++)
        if (g_strv_contains(units[unit].spellings, space + 1))
            return rl_parse_decimal(copy.text, (gsize)(space - copy.text), 3 * unit, ns) &&
                   *ns <= RL_MAX_TICK;
    return FALSE;
}

gboolean rl_time_parse(const char *text, double *ns, GError **error)
{
    g_autofree char *typed = g_strstrip(g_strdelimit(g_strdup(text), ",", '.'));
    gint64 exact;
    /* A bare number could be in any unit, unless it is zero. */
    if (rl_timestamp_parse(typed, strlen(typed), &exact) && (exact == 0 || strchr(typed, 'n'))) {
        *ns = (double)exact;
        return TRUE;
    }
    const gsize digits = strspn(typed, G_CSET_DIGITS ".");
    const char *spelling = typed + digits + strspn(typed + digits, " ");
    for (guint unit = 0; digits > 0 && unit < G_N_ELEMENTS(units); unit++) {
        /* Scaling by the exponent rounds once, so "0.3s" is exactly 300000000. */
        g_autofree char *scaled = g_strdup_printf("%.*se%u", (int)digits, typed, 3 * unit);
        char *rest;
        *ns = g_ascii_strtod(scaled, &rest);
        if (!*rest && isfinite(*ns) && g_strv_contains(units[unit].spellings, spelling))
            return TRUE;
    }
    g_set_error(error, RL_ERROR, RL_ERROR_INVALID,
                _("“%s” is not a time. Write a number and a unit, such as 1.5s, 250ms or 40us."),
                text);
    return FALSE;
}
