/* A diagnosis, and the names in its sentence. */
#include "findings-private.h"

const char *const rl_finding_words[] = {"slow-frames", "start-up", "steady", "long-call",
                                        "leak",        "steady",   NULL};

static void free_diagnosis(gpointer data)
{
    g_autofree RlDiagnosis *diagnosis = data;
    g_free(diagnosis->text);
    g_free(diagnosis->cost_text);
    g_strfreev(diagnosis->path);
    g_clear_pointer(&diagnosis->frames, g_array_unref);
}

GPtrArray *rl_diagnoses_new(void)
{
    return g_ptr_array_new_with_free_func(free_diagnosis);
}

RlDiagnosis *rl_inquiry_add(const RlInquiry *inquiry, RlFindingKind kind, char *text,
                            gint64 cost_ns, RlCallRecord call)
{
    RlDiagnosis *diagnosis = g_new(RlDiagnosis, 1);
    *diagnosis = (RlDiagnosis){
        .kind = kind,
        .cost_text =
            g_strdup(rl_length_text(inquiry->subject.capture->facts, "", (double)cost_ns).text),
        .cost_ns = cost_ns,
        .path = rl_call_path(inquiry->subject.capture, call),
        .call = call,
        .frames = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .frame = RL_NONE};
    diagnosis->text = text;
    g_ptr_array_add(inquiry->found, diagnosis);
    return diagnosis;
}

char *rl_sentence_name(const char *name)
{
    g_autofree char *shorter = rl_name_shorten(name, 1);
    /* With nothing else to lose, that drops a scope, and Pool::wait says more than wait. */
    const gboolean lost_scope = shorter && g_str_has_suffix(name, shorter) &&
                                strlen(name) > strlen(shorter) &&
                                name[strlen(name) - strlen(shorter) - 1] == ':';
    return shorter && !lost_scope ? g_steal_pointer(&shorter) : g_strdup(name);
}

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

char *rl_caller_name(const RlCapture *capture, RlCallRecord call)
{
    g_auto(GStrv) path = rl_call_path(capture, call);
    const guint length = g_strv_length(path);
    for (guint rank = length; rank-- > 1;)
        if (!rl_name_is_plumbing(path[rank - 1]))
            return rl_sentence_name(path[rank - 1]);
    return length > 1 ? rl_sentence_name(path[length - 2]) : NULL;
}

char *rl_name_with_caller(const RlCapture *capture, RlCallRecord call)
{
    g_autofree char *name = rl_sentence_name(rl_capture_function(
        capture, rl_track_entered(rl_capture_track(capture, call.track), call.enter)));
    g_autofree char *caller = rl_caller_name(capture, call);
    /* Translators: a function, as the subject of a sentence that goes on after the comma. */
    return caller ? g_strdup_printf(_("%s, called by %s,"), name, caller) : g_steal_pointer(&name);
}

char *rl_thread_name(const RlCapture *capture, guint32 track)
{
    const char *name = rl_capture_track(capture, track)->name;
    return name ? g_strdup(name) : g_strdup_printf("%u", track + 1);
}
