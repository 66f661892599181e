/* Builds a capture with a track for each inferred thread.
 *
 * If lost exits alone explain the file, it has one thread. A call whose exit was lost ends,
 * unfinished, at its thread's last record. Where several calls end together, the file cannot say
 * which of them lost it. */
#include <rankline/capture/separate.h>

#include <rankline/capture/builder.h>
#include <rankline/capture/measure.h>
#include <rankline/capture/roles.h>

#include "evidence.h"
#include "infer.h"
#include "reading.h"

const char *const rl_threads_words[] = {"separate", "recorded", NULL};

typedef struct {
    RlBuilder *builder;
    const RlTrack *file;
    guint32 exits;  /* of a listing, held back until it is known which is the outermost */
    gint64 exit_ns; /* when the first call after the last of them begins */
} Copier;

/* A listing's lengths are estimated anew for each thread, by the listing's own rule. */
static void release_exits(Copier *copier)
{
    for (; copier->exits > 0; copier->exits--)
        rl_builder_put(copier->builder,
                       copier->exits == 1 ? copier->exit_ns : rl_builder_last_ns(copier->builder),
                       RL_LEAVE);
}

static void copy_listed(Copier *copier, const RlBatch *batch, guint32 first)
{
    const RlTrack *file = copier->file;
    for (guint i = 0, call = 0; i < batch->count; i++) {
        if (batch->enters >> i & 1) {
            release_exits(copier);
            rl_builder_put(copier->builder, batch->ticks[i], batch->functions[call++]);
            continue;
        }
        copier->exits++;
        copier->exit_ns = batch->ticks[i];
        if (i + 1 == batch->count)
            copier->exit_ns = rl_track_tick(
                file, rl_track_record_of_ordinal(file, rl_track_ordinal(file, first + i)));
    }
}

static void supply_exits(Copier *copier, const RlRun *run)
{
    RlBuilder *builder = copier->builder;
    RlNotice *notice = rl_builder_notice(builder, RL_NOTICE_LOST_EXIT);
    for (guint loss = 0; loss < run->losses; loss++) {
        release_exits(copier);
        rl_notice_count(notice, RL_AT_EVENT, run->first + 1);
        rl_builder_abandon(builder, rl_builder_last_ns(builder));
    }
}

static void copy_run(Copier *copier, RlRun *run)
{
    RlBuilder *builder = copier->builder;
    RlBatch batch;
    supply_exits(copier, run);
    run->record = rl_builder_records(builder) + copier->exits;
    for (guint32 first = run->first; first < run[1].first; first += batch.count) {
        rl_track_decode(copier->file, first, run[1].first, &batch);
        if (rl_builder_facts(builder)->estimated)
            copy_listed(copier, &batch, first);
        else
            rl_builder_add(builder, &batch);
    }
}

/* Closes what is open at the end of a stretch, as the file's reader did. */
static void close_calls(Copier *copier, const RlRun *run)
{
    RlBuilder *builder = copier->builder;
    const gint64 ns = rl_track_tick(copier->file, run->first - 1);
    release_exits(copier);
    while (rl_builder_depth(builder) > 0 && !rl_builder_error(builder)) {
        if (rl_builder_facts(builder)->estimated)
            rl_builder_put(builder, ns, RL_LEAVE);
        else
            rl_builder_abandon(builder, ns);
    }
}

/* Like any track's name this is data, the same in every language. Only its title is translated. */
#define INFERRED_NAME N_("thread %u (inferred)")

char *rl_track_title(const RlTrack *track)
{
    if (!track->name)
        return NULL;
    const guint number = (guint)g_ascii_strtoull(track->name + strcspn(track->name, " "), NULL, 10);
    g_autofree char *inferred = g_strdup_printf(INFERRED_NAME, number);
    return g_str_equal(track->name, inferred) ? g_strdup_printf(_(INFERRED_NAME), number)
                                              : g_strdup(track->name);
}

static void build_track(RlBuilder *builder, guint32 track, guint32 tracks,
                        const RlProgress *progress)
{
    const RlArray *runs = &rl_builder_facts(builder)->runs;
    Copier copier = {builder, rl_capture_track(rl_builder_facts(builder)->recorded, 0), 0, 0};
    g_autofree char *name = tracks > 1 ? g_strdup_printf(INFERRED_NAME, track + 1) : NULL;
    rl_builder_begin_track(builder, name, FALSE);
    for (gsize i = 0; i < runs->length && !rl_builder_error(builder) &&
                      rl_progress_pace(progress, i, runs->length);
         i++) {
        RlRun *run = &RL_ITEMS(runs, RlRun)[i];
        if (run->track == track)
            copy_run(&copier, run);
        else if (run->track == RL_NONE)
            close_calls(&copier, run);
    }
    rl_builder_copy_recorded_marks(builder);
}

/* Numbers the tracks from the one with most records, and returns how many there are. */
static guint32 order_tracks(const RlArray *array)
{
    RlRun *runs = array->data;
    guint32 sizes[RL_MAX_THREADS] = {0}, numbers[RL_MAX_THREADS] = {0}, count = 0;
    for (gsize i = 0; i < array->length; i++)
        if (runs[i].track != RL_NONE)
            sizes[runs[i].track] += runs[i + 1].first - runs[i].first;
    for (guint thread = 0; thread < RL_MAX_THREADS; thread++) {
        count += sizes[thread] > 0;
        for (guint other = 0; other < RL_MAX_THREADS; other++)
            numbers[thread] +=
                sizes[other] > sizes[thread] || (sizes[other] == sizes[thread] && other < thread);
    }
    for (gsize i = 0; i < array->length; i++)
        if (runs[i].track != RL_NONE)
            runs[i].track = numbers[runs[i].track];
    return count;
}

/* Whether some exit closes another call than it did as recorded. If none does, one thread could
 * have made all the calls. */
static gboolean changes_nesting(const RlTrack *file, const RlArray *runs)
{
    g_autofree guint8 *owners = g_new0(guint8, file->n_ranks + 1);
    for (const RlRun *run = runs->data, *last = run + runs->length - 1; run < last; run++) {
        if (run->losses > 0)
            return TRUE;
        for (guint32 record = run->first; run->track != RL_NONE && record < run[1].first;
             record++) {
            const guint32 before = rl_track_depth(file, record),
                          after = rl_track_depth(file, record + 1);
            if (after < before && owners[after] != run->track)
                return TRUE;
            owners[MIN(before, after)] = (guint8)run->track;
        }
    }
    return FALSE;
}

/* Gives every record to one track, which then has the recorded nesting. */
static gboolean deal_as_recorded(const RlCapture *recorded, RlArray *runs)
{
    const RlTrack *file = rl_capture_track(recorded, 0);
    gboolean allocated = TRUE;
    runs->length = 0;
    for (guint32 first = 0, end; allocated && first < file->n_records;
         first = end + rl_track_depth(file, end)) {
        end = rl_track_stretch_end(file, first, recorded->facts->estimated);
        allocated = (end == first || RL_APPEND(runs, RlRun, .first = first)) &&
                    RL_APPEND(runs, RlRun, .first = end, .track = RL_NONE);
    }
    return allocated;
}

static RlCapture *separate(RlCapture *recorded, const RlRoleSet *roles, gboolean proven,
                           const RlProgress *progress, GError **error)
{
    g_autoptr(RlBuilder) builder = rl_builder_new_inferred(recorded);
    RlFacts *facts = rl_builder_facts(builder);
    const RlInference inference = rl_infer_threads(recorded, roles, &facts->runs, progress, error);
    const gboolean sure = inference == RL_INFERENCE_SURE;
    if (inference == RL_INFERENCE_FAILED)
        return NULL;
    if (inference != RL_INFERENCE_TOO_MANY && !proven &&
        !changes_nesting(rl_capture_track(recorded, 0), &facts->runs))
        return rl_capture_ref(recorded);
    if (inference == RL_INFERENCE_TOO_MANY || (!sure && !proven))
        rl_builder_need(builder, deal_as_recorded(recorded, &facts->runs));
    const guint32 tracks = rl_builder_error(builder) ? 0 : order_tracks(&facts->runs);
    for (guint32 track = 0; track < tracks; track++)
        build_track(builder, track, tracks, progress);
    if (sure && tracks == 1 && facts->notices[RL_NOTICE_LOST_EXIT].count == 0)
        return rl_capture_ref(recorded);
    if (!sure)
        facts->notices[RL_NOTICE_THREADS_UNSURE] =
            (RlNotice){inference == RL_INFERENCE_TOO_MANY ? RL_THREAD_SLOTS : MAX(tracks, 2),
                       .detail = g_strdup(_("or more"))};
    else if (tracks > 1)
        facts->notices[RL_NOTICE_THREADS_INFERRED].count = tracks;
    g_clear_pointer(&facts->notices[RL_NOTICE_RANK_DRIFT].detail, g_free);
    facts->notices[RL_NOTICE_RANK_DRIFT].count = 0;
    return rl_progress_check(progress, error) ? rl_builder_finish(builder, error) : NULL;
}

gboolean rl_capture_lacks_thread_ids(const RlCapture *capture)
{
    /* A file that knows its threads names their tracks. */
    return capture->facts->recorded ||
           (capture->tracks->len == 1 && !rl_capture_track(capture, 0)->name &&
            rl_has(capture->facts, RL_CALLS));
}

gboolean rl_capture_is_mixed(const RlCapture *capture)
{
    capture = capture->source ? capture->source : capture;
    if (capture->facts->recorded || !rl_capture_lacks_thread_ids(capture))
        return rl_nesting_is_unsure(capture);
    g_auto(RlRoles) roles = rl_roles_of(&capture->facts->functions);
    return rl_find_mixing(capture, 0, roles.flags) == RL_EVIDENCE_PROOF;
}

RlCapture *rl_capture_with_threads(RlCapture *capture, RlThreadsMode mode,
                                   const RlProgress *progress, GError **error)
{
    const RlFacts *facts = capture->facts;
    if (facts->recorded)
        return rl_capture_ref(mode == RL_THREADS_RECORDED ? facts->recorded : capture);
    if (mode == RL_THREADS_RECORDED || !rl_capture_lacks_thread_ids(capture))
        return rl_capture_ref(capture);
    g_auto(RlRoles) roles = rl_roles_of(&facts->functions);
    const RlEvidence evidence = rl_find_mixing(capture, 0, roles.flags);
    return evidence == RL_EVIDENCE_NONE
               ? rl_capture_ref(capture)
               : separate(capture, roles.flags, evidence == RL_EVIDENCE_PROOF, progress, error);
}
