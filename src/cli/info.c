/* rankline-cli info: counts what a range holds, and lists the reader's notices. */
#include <locale.h>
#include <rankline/capture/sample-set.h>
#include <rankline/capture/sampling.h>
#include <rankline/capture/walk.h>

#include "command.h"

typedef struct {
    gint64 calls, async_calls, unfinished;
    gint64 samples;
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

/* RL_NO_VALUE is null. */
static void append_number(GString *out, const char *before, const char *key, gint64 value)
{
    g_string_append_printf(out, "%s\"%s\": %s,", before, key,
                           value == RL_NO_VALUE ? "null"
                                                : rl_timestamp_text(value, RL_UNITS_NS).text);
}

static void append_track(GString *out, const RlScene *scene, guint32 number, gint64 calls,
                         gboolean json)
{
    const RlFacts *facts = scene->data->capture->facts;
    const RlTrack *track = rl_capture_track(scene->data->capture, number);
    const gboolean has_calls = rl_has(facts, RL_CALLS);
    const gint64 weight =
        has_calls ? 0 : rl_track_weight(scene->data->capture, &scene->asked, number);
    if (json) {
        append_number(g_string_append(out, out->len ? "," : ""), "\n    {", "number", number + 1);
        append_number(out, " ", "calls", has_calls ? calls : RL_NO_VALUE);
        if (!has_calls)
            append_number(out, " ", "samples", rl_count_samples(facts, weight));
        g_string_append_printf(out, " \"async\": %s, \"name\": ", track->async ? "true" : "false");
        rl_text_append_json(out, track->name ? track->name : "");
        g_string_append_c(out, '}');
    } else if (track->name) {
        g_string_append_printf(out, "%5u  %s: %s\n", number + 1, track->name,
                               rl_tally_text(facts, calls, weight).text);
    }
}

static void append_sampling(GString *out, const RlCapture *capture)
{
    const char *event = capture->facts->sampling.event;
    g_string_append(out, "  \"event\": ");
    if (event)
        rl_text_append_json(out, event);
    g_string_append_printf(out, "%s,\n  \"events\": [", event ? "" : "null");
    g_auto(GStrv) events = rl_capture_events(capture);
    for (char **name = events; *name; name++)
        rl_text_append_json(g_string_append(out, name > events ? ", " : ""), *name);
    if (event && !*events)
        rl_text_append_json(out, event);
    g_string_append(out, "],\n");
}

static void append_json(GString *out, const RlScene *scene, const Census *census,
                        const char *tracks)
{
    static const char *const positions[] = {[RL_POSITIONS_MEASURED] = "measured",
                                            [RL_POSITIONS_ESTIMATED] = "estimated",
                                            [RL_POSITIONS_UNORDERED] = "unordered"};
    const RlFacts *facts = scene->data->capture->facts;
    const gboolean has_calls = rl_has(facts, RL_CALLS), timed = rl_has(facts, RL_TIME_ORDER);
    const struct {
        const char *key;
        gint64 value;
        gboolean known;
    } numbers[] = {
        {"calls", census->calls, has_calls},
        {"async_calls", census->async_calls, has_calls},
        {"functions", census->functions, TRUE},
        {"ranks", census->ranks, TRUE},
        {"tracks", census->tracks, TRUE},
        {"start_ns", scene->asked.from.ns, timed},
        {"duration_ns", rl_range_duration(&scene->asked), timed},
        {"unfinished", census->unfinished, has_calls},
        {"tick_ns", facts->tick_ns, facts->tick_ns > 0 && rl_has(facts, RL_TIMES)},
        {"samples", census->samples, !has_calls},
    };
    g_string_append_printf(out, "{\n  \"format\": \"%s\",", facts->format);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        append_number(out, "\n  ", numbers[i].key,
                      numbers[i].known ? numbers[i].value : RL_NO_VALUE);
    g_string_append_printf(out, "\n  \"sampled\": %s,\n", has_calls ? "false" : "true");
    if (!has_calls)
        append_sampling(out, scene->data->capture);
    g_string_append_printf(
        out,
        "  \"coarse\": %s,\n  \"estimated\": %s,\n  \"positions\": \"%s\",\n  \"track_list\": [%s],\n  \"notes\": [",
        facts->coarse ? "true" : "false", facts->estimated ? "true" : "false",
        positions[facts->positions], tracks);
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
    if (facts->sampling.event)
        append_line(out, _("Event"), facts->sampling.event);
    if (rl_has(facts, RL_CALLS)) {
        append_line(out, _("Calls"), rl_count_text(census->calls).text);
        append_line(out, _("Unfinished"), rl_count_text(census->unfinished).text);
    } else {
        append_line(out, _("Samples"), rl_count_text(census->samples).text);
    }
    append_line(out, _("Functions"), rl_count_text(census->functions).text);
    append_line(out, _("Ranks"), rl_count_text(census->ranks).text);
    if (rl_has(facts, RL_TIME_ORDER)) {
        append_line(out, _("Start"),
                    rl_moment_text(facts, scene->asked.from.ns, RL_UNITS_PLAIN).text);
        append_line(out, _("Duration"),
                    rl_moment_text(facts, rl_range_duration(&scene->asked), RL_UNITS_PLAIN).text);
    }
    if (rl_has(facts, RL_TIMES))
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
    if (facts->sampling.counted)
        g_string_append_printf(out, "%s\n",
                               _("Each count of a folded stack is taken as one sample."));
    if (!rl_has(facts, RL_TIME_ORDER))
        g_string_append_printf(out, "%s\n", rl_explain_lack(RL_TIME_ORDER));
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
            append_track(tracks, scene, track, calls, command->json);
    }

    census.samples = rl_count_samples(scene->data->capture->facts,
                                      rl_measure_whole(scene->data->capture, &scene->asked));
    for (guint32 function = 0; function < functions; function++)
        census.functions += called[function];
    g_autoptr(RlOutput) output = rl_command_output();
    (command->json ? append_json : append_text)(output->buffer, scene, &census, tracks->str);
    return rl_output_finish(output, error);
}
