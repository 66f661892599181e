/* The arrangement of the tracks as options, and back. */
#include "anchor.h"
#include "arrangement-private.h"

/* A track, or a run of their numbers such as "3-7". */
static gboolean parse_run(const RlCapture *capture, const char *text, guint32 *first, guint32 *last,
                          GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    guint64 from, to;
    if (g_strv_length(ends) == 2 &&
        g_ascii_string_to_unsigned(ends[0], 10, 1, capture->tracks->len, &from, NULL) &&
        g_ascii_string_to_unsigned(ends[1], 10, from, capture->tracks->len, &to, NULL)) {
        *first = (guint32)from - 1;
        *last = (guint32)to - 1;
        return TRUE;
    }
    if (!rl_parse_track(capture, text, first, error))
        return FALSE;
    *last = *first;
    return TRUE;
}

/* The tracks that are not listed follow in the file's order. With no list, the order stays. */
static gboolean read_order(RlScene *scene, const char *list, GError **error)
{
    if (!list)
        return TRUE;
    const RlCapture *capture = scene->data->source;
    g_auto(GStrv) runs = g_strsplit(list, ",", -1);
    g_autofree guint8 *placed = g_new0(guint8, capture->tracks->len);
    guint32 *next = scene->view.order;
    gboolean fits = TRUE;
    for (char **run = runs; *run; run++) {
        guint32 first = 0, last = 0;
        const gboolean found =
            parse_run(capture, g_strstrip(*run), &first, &last, fits ? error : NULL);
        fits &= found;
        for (guint32 track = first; found && track <= last; placed[track++] = TRUE)
            if (!placed[track])
                *next++ = track;
    }
    for (guint32 track = 0; track < capture->tracks->len; track++)
        if (!placed[track])
            *next++ = track;
    return fits;
}

typedef enum {
    COLLAPSED,
    EXPANDED,
    PINNED
} Flag;

static guint8 *flag_of(const RlView *view, guint32 track, Flag flag)
{
    return flag == COLLAPSED  ? &view->collapsed[track]
           : flag == EXPANDED ? &view->tracks[track].expanded
                              : &view->tracks[track].pinned;
}

static gboolean read_flags(RlScene *scene, GStrv names, Flag flag, GError **error)
{
    gboolean fits = TRUE;
    for (char **name = names; name && *name; name++) {
        guint32 track = 0;
        if (rl_parse_track(scene->data->source, *name, &track, fits ? error : NULL))
            *flag_of(&scene->view, track, flag) = TRUE;
        else
            fits = FALSE;
    }
    return fits;
}

gboolean rl_scene_read_tracks(RlScene *scene, const RlOptions *options, GError **error)
{
    if (!options->collapse && !options->expand && !options->pin && !options->track_order &&
        !options->track_filter)
        return TRUE;
    rl_scene_reset_tracks(scene);
    /* A stored view may name a track that is gone. The others must still apply, or they are lost.
     */
    gboolean fits = read_flags(scene, options->collapse, COLLAPSED, error);
    fits &= read_flags(scene, options->expand, EXPANDED, fits ? error : NULL);
    fits &= read_flags(scene, options->pin, PINNED, fits ? error : NULL);
    fits &= read_order(scene, options->track_order, fits ? error : NULL);
    rl_scene_filter_tracks(scene, options->track_filter);
    return fits;
}

static GStrv describe_flags(const RlScene *scene, Flag flag)
{
    GPtrArray *tracks = g_ptr_array_new();
    for (guint32 track = 0; track < scene->data->source->tracks->len; track++)
        if (*flag_of(&scene->view, track, flag))
            g_ptr_array_add(tracks, g_strdup_printf("%u", track + 1));
    g_ptr_array_add(tracks, NULL);
    return (GStrv)g_ptr_array_free(tracks, FALSE);
}

static char *describe_order(const RlScene *scene)
{
    if (!rl_scene_is_reordered(scene))
        return NULL;
    const guint32 *order = scene->view.order;
    /* The ascending tail goes without saying. */
    guint32 end = scene->data->source->tracks->len - 1;
    while (end > 1 && order[end - 1] < order[end])
        end--;
    GString *text = g_string_new(NULL);
    for (guint32 first = 0, last = 0; first < end; first = ++last) {
        while (last + 1 < end && order[last + 1] == order[last] + 1)
            last++;
        g_string_append_printf(text, "%s%u", first > 0 ? "," : "", order[first] + 1);
        if (last > first)
            g_string_append_printf(text, "-%u", order[last] + 1);
    }
    return g_string_free(text, FALSE);
}

void rl_scene_describe_tracks(const RlScene *scene, RlOptions *options)
{
    options->collapse = describe_flags(scene, COLLAPSED);
    options->expand = describe_flags(scene, EXPANDED);
    options->pin = describe_flags(scene, PINNED);
    options->track_order = describe_order(scene);
    options->track_filter = g_strdup(scene->view.track_filter);
}
