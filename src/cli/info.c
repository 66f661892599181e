#include <locale.h>
#include <rankline/capture/walk.h>

#include "command.h"

typedef struct {
    gint64 calls, async_calls, unfinished;
    guint32 functions, ranks, tracks;
    guint8 *called; /* for each function */
} Census;

static gint64 count_track(const RlScene *scene, guint32 number, Census *census)
{
    g_auto(RlWalk) walk;
    rl_walk_init(&walk, scene->data->capture, number, &scene->asked, NULL);
    const RlTrack *track = walk.track;
    guint8 *called = census->called;
    gint64 calls = 0;
    for (int depth = 0; rl_walk_refill(&walk); calls += walk.batch.calls) {
        const RlDepthDelta delta = rl_depth_delta(walk.batch.enters, walk.batch.count);
        census->ranks = MAX(census->ranks, (guint32)(depth + delta.highest));
        depth += delta.last;
        for (guint i = walk.batch.calls; i-- > 0;)
            called[walk.batch.functions[i]] = 1;
    }
    for (gsize i = 0; i < track->unfinished.length; i++) {
        const guint32 leave = RL_ITEMS(&track->unfinished, guint32)[i];
        census->unfinished +=
            leave >= walk.records.first &&
            (leave < walk.records.end || rl_track_find_enter(track, leave) < walk.records.end);
    }
    census->calls += calls;
    census->async_calls += track->async ? calls : 0;
    census->tracks += calls > 0;
    return calls;
}

static void append_notes(GString *out, const RlFacts *facts, gboolean json)
{
    const char *separator = "";
    RL_FOR_EACH_NOTICE (kind, facts) {
        g_autofree char *message = rl_notice_message(kind, &facts->notices[kind]);
        if (!json) {
            g_string_append_printf(out, "\n%s%s\n", _("note: "), message);
            continue;
        }
        g_string_append_printf(
            out,
            "%s\n    {\"kind\": \"%s\", \"count\": %" G_GUINT64_FORMAT ", \"message\": ", separator,
            rl_notice_key(kind), facts->notices[kind].count);
        rl_text_append_json(out, message);
        g_string_append_c(out, '}');
        separator = ",";
    }
}

static void append_track(GString *out, const RlTrack *track, guint32 number, gint64 calls,
                         gboolean json)
{
    if (json) {
        g_string_append_printf(
            out,
            "%s\n    {\"number\": %u, \"calls\": %" G_GINT64_FORMAT ", \"async\": %s, \"name\": ",
            out->len ? "," : "", number + 1, calls, track->async ? "true" : "false");
        rl_text_append_json(out, track->name ? track->name : "");
        g_string_append_c(out, '}');
    } else if (track->name) {
        g_string_append_printf(out, "%5u  %s: ", number + 1, track->name);
        g_string_append_printf(out, ngettext("%s call", "%s calls", (gulong)calls),
                               rl_count_text(calls).text);
        g_string_append_c(out, '\n');
    }
}

static void append_json(GString *out, const RlScene *scene, const Census *census,
                        const char *tracks)
{
    const RlFacts *facts = scene->data->capture->facts;
    const struct {
        const char *key;
        gint64 value;
    } numbers[] = {
        {"calls", census->calls},
        {"async_calls", census->async_calls},
        {"functions", census->functions},
        {"ranks", census->ranks},
        {"tracks", census->tracks},
        {"start_ns", scene->asked.from.ns},
        {"duration_ns", rl_range_duration(&scene->asked)},
        {"unfinished", census->unfinished},
    };
    g_string_append_printf(out, "{\n  \"format\": \"%s\",\n", facts->format);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        g_string_append_printf(out, "  \"%s\": %" G_GINT64_FORMAT ",\n", numbers[i].key,
                               numbers[i].value);
    g_string_append_printf(
        out,
        "  \"tick_ns\": %s,\n  \"coarse\": %s,\n  \"estimated\": %s,\n  \"track_list\": [%s],\n  \"notes\": [",
        facts->tick_ns ? rl_timestamp_text(facts->tick_ns, RL_UNITS_NS).text : "null",
        facts->coarse ? "true" : "false", facts->estimated ? "true" : "false", tracks);
    /* A machine format is the same in every locale, its messages included. */
    const locale_t english = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(english);
    append_notes(out, facts, TRUE);
    uselocale(before);
    freelocale(english);
    g_string_append(out, "]\n}\n");
}

static void append_line(GString *out, const char *label, const char *value)
{
    g_string_append_printf(out, "%s%*s%s\n", label, (int)MAX(16 - g_utf8_strlen(label, -1), 1), "",
                           value);
}

static void append_text(GString *out, const RlScene *scene, const Census *census,
                        const char *tracks)
{
    const RlFacts *facts = scene->data->capture->facts;
    g_autofree char *hidden = rl_filter_describe(&scene->data->filter, scene->data->capture);
    append_line(out, _("Format"), facts->format);
    append_line(out, _("Calls"), rl_count_text(census->calls).text);
    append_line(out, _("Unfinished"), rl_count_text(census->unfinished).text);
    append_line(out, _("Functions"), rl_count_text(census->functions).text);
    append_line(out, _("Ranks"), rl_count_text(census->ranks).text);
    append_line(out, _("Start"), rl_moment_text(facts, scene->asked.from.ns, RL_UNITS_PLAIN).text);
    append_line(out, _("Duration"),
                rl_moment_text(facts, rl_range_duration(&scene->asked), RL_UNITS_PLAIN).text);
    append_line(out, _("Clock tick"),
                facts->tick_ns ? rl_timestamp_text(facts->tick_ns, RL_UNITS_PLAIN).text
                               : _("the clock never advances"));
    append_line(out, _("Tracks"), rl_count_text(census->tracks).text);
    g_string_append(out, tracks);
    if (hidden)
        g_string_append_printf(out, "%s\n", hidden);
    if (facts->estimated)
        g_string_append_printf(
            out, "%s\n",
            _("Read from a listing, which has no exits: every length is an estimate."));
    append_notes(out, facts, FALSE);
}

gboolean rl_command_info(RlCommand *command, GError **error)
{
    g_autoptr(RlScene) scene = rl_command_parse(command, NULL, RL_TAKES_JSON, error)
                                   ? rl_command_open(command, 0, 0, error)
                                   : NULL;
    if (!scene)
        return FALSE;
    const guint32 functions = rl_names_count(&scene->data->capture->facts->functions);
    g_autofree guint8 *called = g_new0(guint8, functions + 1);
    Census census = {.called = called};
    g_autoptr(GString) tracks = g_string_new(NULL);
    for (guint32 track = 0; track < scene->data->capture->tracks->len; track++) {
        const gint64 calls = count_track(scene, track, &census);
        if (calls > 0)
            append_track(tracks, rl_capture_track(scene->data->capture, track), track, calls,
                         command->json);
    }

    for (guint32 function = 0; function < functions; function++)
        census.functions += called[function];
    g_autoptr(RlOutput) output = rl_command_output();
    (command->json ? append_json : append_text)(output->buffer, scene, &census, tracks->str);
    return rl_output_finish(output, error);
}
