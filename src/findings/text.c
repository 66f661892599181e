/* A finding's path and frames as plain text. */
#include "kinds.h"

#include <rankline/analysis/search.h>

/* A list stays within a few lines. */
#define MAX_LISTED_RUNS 40U
/* A longer path keeps its two ends. */
#define MAX_LISTED_NAMES 8U
#define SHORT_PATH_NAMES 3U

GStrv rl_call_path(const RlCapture *capture, RlCallRecord call)
{
    if (call.track == RL_NONE)
        return g_new0(char *, 1);
    const RlTrack *track = rl_capture_track(capture, call.track);
    const guint32 length = rl_track_depth(track, call.enter + 1);
    g_autofree guint32 *enters = rl_track_find_enclosing(track, call.enter + 1);
    GStrv path = g_new0(char *, length + 1);
    for (guint32 rank = 0; rank < length; rank++)
        path[rank] = g_strdup(rl_capture_function(capture, rl_track_entered(track, enters[rank])));
    return path;
}

char *rl_frames_list_text(const GArray *indexes)
{
    const guint32 *frames = &g_array_index(indexes, guint32, 0);
    GString *list = g_string_new(NULL);
    guint next = 0;
    for (guint runs = 0; next < indexes->len && runs < MAX_LISTED_RUNS; runs++) {
        const guint first = next++;
        while (next < indexes->len && frames[next] == frames[next - 1] + 1)
            next++;
        g_string_append_printf(list, "%s%u", runs ? ", " : "", frames[first] + 1);
        if (next > first + 1)
            g_string_append_printf(list, "–%u", frames[next - 1] + 1);
    }
    if (next < indexes->len)
        g_string_append_printf(list, _(" and %s more"), rl_count_text(indexes->len - next).text);
    return g_string_free(list, FALSE);
}

char *rl_finding_path_text(const RlFinding *finding)
{
    GString *text = g_string_new(NULL);
    const guint length = g_strv_length(finding->path);
    const guint first = finding->lead_in < length ? finding->lead_in : 0;
    g_string_append(text, first > 0 ? "…" : "");
    for (guint rank = first; rank < length; rank++) {
        if (rank == first + 2 && length - first > MAX_LISTED_NAMES) {
            g_string_append(text, " > …");
            rank = length - (MAX_LISTED_NAMES - 3);
        }
        g_autofree char *name = rl_sentence_name(finding->path[rank]);
        g_string_append_printf(text, "%s%s", rank ? " > " : "", name);
    }
    return g_string_free(text, length == 0);
}

char *rl_finding_pattern(const RlFinding *finding)
{
    if (finding->call.track == RL_NONE || finding->show == RL_SHOW_CALL)
        return NULL;
    return finding->show == RL_SHOW_PATH
               ? rl_path_pattern((const char *const *)finding->path)
               : g_strdup_printf("\"%s\"", finding->path[g_strv_length(finding->path) - 1]);
}

char *rl_finding_short_path(const RlFinding *finding)
{
    GString *text = g_string_new(NULL);
    const guint length = g_strv_length(finding->path);
    for (guint rank = length - MIN(length, SHORT_PATH_NAMES); rank < length; rank++) {
        g_autofree char *name = rl_sentence_name(finding->path[rank]);
        g_string_append_printf(text, "%s%s", text->len ? " › " : "", name);
    }
    return g_string_free(text, length < 2);
}
