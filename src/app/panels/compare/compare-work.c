/* Loads the other capture, compares and finds calls, off the main thread. */
#include "compare-work.h"

RlCompareRequest *rl_compare_request_copy(const RlCompareRequest *request)
{
    RlCompareRequest *copy = g_memdup2(request, sizeof *request);
    copy->file = g_object_ref(request->file);
    copy->capture = request->capture ? rl_capture_ref(request->capture) : NULL;
    copy->title = g_strdup(request->title);
    return copy;
}

void rl_compare_request_free(gpointer data)
{
    g_autofree RlCompareRequest *request = data;
    g_object_unref(request->file);
    g_clear_pointer(&request->capture, rl_capture_unref);
    g_free(request->title);
}

gpointer rl_compare_load(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                         GError **error)
{
    RlCompareRequest request = *(const RlCompareRequest *)input;
    g_autoptr(RlCapture) recorded = rl_load_file(request.file, RL_LISTING_AUTO, progress, error);
    g_autoptr(RlCapture) capture =
        recorded ? rl_capture_with_threads(recorded, RL_THREADS_SEPARATE, progress, error) : NULL;
    g_autofree char *title = rl_file_title(request.file);
    request.capture = capture;
    request.title = title;
    return capture ? rl_compare_request_copy(&request) : NULL;
}

/* The other capture is hidden and cut into frames as this one is. */
static RlScene *prepare_other(const RlScene *scene, const RlCompareRequest *request,
                              const RlProgress *progress, GError **error)
{
    g_auto(RlOptions) options = {0};
    rl_dataset_describe(scene->data, &options);
    /* A thread has another number and another id in each run. */
    const char *thread =
        options.track ? rl_capture_track(scene->data->capture, scene->data->filter.track)->name
                      : NULL;
    const char *id = thread ? g_strrstr(thread, " (") : NULL;
    g_free(options.track);
    options.track = id ? g_strndup(thread, (gsize)(id - thread)) : g_strdup(thread);
    return rl_scene_new(request->capture, request->title, &options, RL_WITH_FRAMES | RL_WITH_ROWS,
                        progress, error);
}

static RlComparison *compare(const RlSubject subjects[2], RlCompareForm form, gint64 budget_ns,
                             const RlProgress *progress, GError **error)
{
    g_autoptr(RlComparison) by_function =
        rl_comparison_new(&subjects[0], &subjects[1], budget_ns, progress, error);
    return by_function && form != RL_COMPARE_FUNCTIONS ? rl_comparison_by_path(by_function, error)
                                                       : g_steal_pointer(&by_function);
}

gpointer rl_compare_run(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                        GError **error)
{
    const RlCompareRequest *request = input;
    g_autoptr(RlScene) other = prepare_other(scene, request, progress, error);
    if (!other)
        return NULL;
    RlSubject subjects[2];
    subjects[request->side] = rl_scene_subject(other, NULL);
    subjects[!request->side] = rl_scene_subject(scene, NULL);
    g_autoptr(RlComparison) comparison =
        compare(subjects, request->form, scene->view.budget_ns, progress, error);
    RlDataset *data[2];
    data[request->side] = other->data;
    data[!request->side] = scene->data;
    g_autoptr(RlSides) sides =
        comparison ? rl_sides_new(comparison, data, RL_NONE, NULL, progress, error) : NULL;
    RlFlame *flame = NULL;
    if (!sides ||
        (request->form == RL_COMPARE_AS_FLAME && !(flame = rl_comparison_flame(comparison, error))))
        return NULL;
    RlTable *folded = rl_comparison_fold(comparison);
    return g_memdup2(&(RlCompareResult){rl_compare_request_copy(request), g_steal_pointer(&other),
                                        g_steal_pointer(&comparison), folded,
                                        g_steal_pointer(&sides), flame},
                     sizeof(RlCompareResult));
}

void rl_compare_result_free(gpointer data)
{
    g_autofree RlCompareResult *result = data;
    rl_compare_request_free(result->request);
    rl_scene_free(result->other);
    rl_comparison_unref(result->comparison);
    rl_table_unref(result->folded);
    rl_sides_unref(result->sides);
    g_clear_pointer(&result->flame, rl_flame_unref);
}

gpointer rl_compare_find_call(const RlScene *unused, gconstpointer input,
                              const RlProgress *progress, GError **error)
{
    RlCompareJump jump = *(const RlCompareJump *)input;
    RlCallRecord record;
    if (!rl_comparison_find_call(jump.comparison, jump.item, jump.side, &record, progress, error))
        return NULL;
    jump.call = rl_call_from_record(jump.comparison->captures[jump.side], record);
    rl_comparison_ref(jump.comparison);
    return g_memdup2(&jump, sizeof jump);
}

void rl_compare_jump_free(gpointer data)
{
    g_autofree RlCompareJump *jump = data;
    rl_comparison_unref(jump->comparison);
}

gpointer rl_compare_draw(const RlScene *unused, gconstpointer input, const RlProgress *progress,
                         GError **error)
{
    const RlCompareDrawing *drawing = input;
    const RlSides *shown = drawing->shown;
    return rl_sides_new(drawing->comparison,
                        (RlDataset *[]){shown->sides[0].scene->data, shown->sides[1].scene->data},
                        drawing->item, &shown->hitches, progress, error);
}

void rl_compare_drawing_free(gpointer data)
{
    g_autofree RlCompareDrawing *drawing = data;
    rl_comparison_unref(drawing->comparison);
    rl_sides_unref(drawing->shown);
}
