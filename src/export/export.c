/* Chooses a file's format by its name, and hands the scene to that format's writer. */
#include <rankline/export/picture.h>
#include <rankline/formats/load.h>
#include <rankline/formats/write.h>

const char *const rl_export_words[] = {"png",  "svg",    "pdf",  "database",
                                       "json", "folded", "html", NULL};

int rl_export_format_for(const char *path, RlExportFormat first, RlExportFormat last,
                         GError **error)
{
    const char *dot = strrchr(path, '.');
    g_autoptr(GString) known = g_string_new(NULL);
    for (RlExportFormat format = first; format <= last; format++) {
        if (g_ascii_strcasecmp(dot ? dot + 1 : path, rl_export_words[format]) == 0)
            return (int)format;
        g_string_append_printf(known, "%s.%s", format > first ? ", " : "", rl_export_words[format]);
    }
    g_set_error(error, RL_ERROR, RL_ERROR_INVALID,
                _("The file’s name says which format to write. End it with one of: %s"),
                known->str);
    return -1;
}

static gboolean write_track(const RlCapture *capture, const RlRange *range, RlOutput *output,
                            const RlProgress *progress, GError **error)
{
    const guint32 track = rl_capture_first_track(capture);
    const RlRecords records = rl_range_records(capture, range, track);
    if (rl_capture_count_tracks(capture) > 1)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_INVALID,
                            _("A profile.database holds one track. Choose one first (--track)."));
    else if (records.first == records.end &&
             rl_track_depth(rl_capture_track(capture, track), records.first) == 0)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_INVALID,
                            _("There are no calls in this range."));
    else {
        rl_write_database(output, capture, track, range, progress);
        return TRUE;
    }
    return FALSE;
}

static RlMark mark_in_file(const RlCapture *capture, RlMark mark)
{
    const guint32 record = mark.at > 0 ? rl_record_number(capture, mark.track, mark.record) : 0;
    mark.track = 0;
    return rl_mark_move(capture->facts->recorded, mark, record);
}

/* A database cannot hold threads apart, so inferred ones are written as they were recorded. */
static gboolean is_written_as_recorded(const RlCapture *capture)
{
    return capture->facts->recorded && rl_capture_count_tracks(capture) > 1;
}

static gboolean write_database(const RlPicture *picture, RlOutput *output,
                               const RlProgress *progress, GError **error)
{
    const RlCapture *capture = picture->scene->data->capture;
    if (!is_written_as_recorded(capture))
        return write_track(capture, &picture->range, output, progress, error);
    g_autoptr(RlCapture) mixed =
        rl_filter_apply(&picture->scene->data->filter, capture->facts->recorded, progress, error);
    if (!mixed)
        return FALSE;
    const RlRange range =
        rl_range_from_source(mixed, (RlRange){mark_in_file(capture, picture->range.from),
                                              mark_in_file(capture, picture->range.to)});
    return write_track(mixed, &range, output, progress, error);
}

static gboolean write_folded(const RlExport *export, RlOutput *output, const RlProgress *progress,
                             GError **error)
{
    g_autoptr(RlStacks) stacks = rl_stacks_new(export->picture.scene->data->capture);
    if (!rl_stacks_add(stacks, &export->picture.range, RL_NONE, progress, error))
        return FALSE;
    rl_stacks_write_folded(stacks, export->weight, output);
    return TRUE;
}

static gboolean needs_calls(const RlExport *export)
{
    return export->format == RL_EXPORT_DATABASE || export->format == RL_EXPORT_JSON ||
           (export->format == RL_EXPORT_FOLDED && export->weight == RL_WEIGHT_CALLS);
}

static gboolean write_format(const RlExport *export, RlOutput *output, const RlProgress *progress,
                             GError **error)
{
    RlPicture picture = export->picture;
    picture.progress = progress;
    if (!rl_has(picture.scene->data->capture->facts, RL_CALLS) && needs_calls(export)) {
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("A sampled profile has no calls to write. Export it as folded stacks, a picture or a report."));
        return FALSE;
    }
    switch (export->format) {
    case RL_EXPORT_DATABASE:
        return write_database(&export->picture, output, progress, error);
    case RL_EXPORT_JSON:
        rl_write_chrome(output, export->picture.scene->data->capture, &export->picture.range,
                        export->spread, progress);
        return TRUE;
    case RL_EXPORT_FOLDED:
        return write_folded(export, output, progress, error);
    case RL_EXPORT_HTML:
        return rl_report_write(&picture, output, progress, error);
    default:
        return rl_picture_write(&picture, export->format, output, error);
    }
}

static void list_if(GString *list, gboolean dropped, const char *what)
{
    if (dropped)
        g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", what);
}

/* Neither a profile.database nor folded stacks have a place for anything but the calls. */
static void list_dropped(GString *list, const RlCapture *capture, gboolean database)
{
    const RlFacts *facts = capture->facts;
    const RlCapture *written =
        database && is_written_as_recorded(capture) ? facts->recorded : capture;
    gboolean gaps = FALSE, unfinished = FALSE, instants = FALSE;
    for (guint32 number = 0; number < written->tracks->len; number++) {
        const RlTrack *track = rl_capture_track(written, number);
        /* In a database, calls that are open at its end stay unfinished. */
        const guint32 kept = database ? track->n_records - rl_track_real_end(track) : 0;
        gaps |= track->gaps.length > 0;
        unfinished |= track->unfinished.length > kept;
        instants |= track->instants.length > 0;
    }
    list_if(list, rl_facts_count_notices(written->facts) > 0, _("the warnings about the capture"));
    list_if(list, gaps, _("the marks of gaps"));
    list_if(list, unfinished, _("the marks of unfinished calls"));
    list_if(list, facts->estimated || (database && facts->positions == RL_POSITIONS_ESTIMATED),
            _("the marks of estimates"));
    list_if(list, database && facts->args.starts.length > 0, _("arguments"));
    list_if(list, database && (instants || facts->series->len > 0), _("instants and counters"));
}

char *rl_export_remark(const RlExport *export)
{
    if (export->format != RL_EXPORT_DATABASE && export->format != RL_EXPORT_FOLDED)
        return NULL;
    const RlCapture *capture = export->picture.scene->data->capture;
    const char *async = export->format == RL_EXPORT_FOLDED ? rl_stacks_remark(capture) : NULL;
    g_autoptr(GString) list = g_string_new(NULL);
    list_dropped(list, capture, export->format == RL_EXPORT_DATABASE);
    if (list->len == 0)
        return g_strdup(async);
    g_autofree char *dropped = g_strdup_printf(
        _("This format drops %s. Nothing will show that when the file is read back."), list->str);
    return g_strjoin(" ", dropped, async, NULL);
}

gboolean rl_export(const RlExport *export, const char *path, const RlProgress *progress,
                   GError **error)
{
    g_autoptr(GFile) input = export->input ? rl_file_resolve(export->input) : NULL;
    g_autoptr(RlOutput) output = rl_output_open(path, input, error);
    return output && write_format(export, output, progress, error) &&
           rl_progress_check(progress, error) && rl_output_finish(output, error);
}
