/* Where a typical frame's time goes. */
#include "findings-private.h"

#define TOP_PATHS 3
/* A path is among the top only with this share of the work, and more ticks than chance gives. */
#define TOP_SHARE 0.1
#define FEWEST_TICKS 4

typedef struct {
    gint64 driver_ns, program_ns, waiting_ns;
    guint32 top[TOP_PATHS]; /* nodes, or 0 */
    gint64 top_ns[TOP_PATHS];
    guint32 longest_wait;
} Shares;

/* Fills in each path's own work, with that of the plumbing beneath it. */
static void share_out(const RlProfile *profile, Shares *shares, gint64 *own)
{
    g_autofree guint8 *in_driver = g_new0(guint8, rl_profile_count(profile));
    g_autofree guint32 *owners = g_new0(guint32, rl_profile_count(profile));
    for (guint32 node = 0; node < rl_profile_count(profile); node++) {
        const RlStack *stack = rl_profile_node(profile, node);
        const guint8 roles = rl_profile_roles(profile, node);
        in_driver[node] = node && (in_driver[stack->parent] || roles & RL_ROLE_DRIVER);
        owners[node] = roles & RL_ROLE_PLUMBING && stack->parent ? owners[stack->parent] : node;
        if (profile->times[node].use == RL_USE_WORK) {
            *(in_driver[node] ? &shares->driver_ns : &shares->program_ns) += stack->self_ns;
            own[owners[node]] += stack->self_ns;
            continue;
        }
        shares->waiting_ns += stack->self_ns;
        if (!shares->longest_wait ||
            rl_profile_total(profile, node) > rl_profile_total(profile, shares->longest_wait))
            shares->longest_wait = node;
    }
}

static Shares find_shares(const RlProfile *profile)
{
    Shares shares = {0};
    g_autofree gint64 *own = g_new0(gint64, rl_profile_count(profile));
    share_out(profile, &shares, own);
    const double least = MAX(TOP_SHARE * (double)(shares.driver_ns + shares.program_ns) / 2,
                             FEWEST_TICKS * (double)profile->stacks->capture->facts->tick_ns);
    for (guint i = 0; i < TOP_PATHS; i++) {
        for (guint32 node = 1; node < rl_profile_count(profile); node++)
            if ((double)own[node] > least && own[node] > shares.top_ns[i]) {
                shares.top[i] = node;
                shares.top_ns[i] = own[node];
            }
        own[shares.top[i]] = 0;
    }
    return shares;
}

static RlShortText mean_text(const RlTypical *typical, gint64 ns)
{
    const double count = typical->frames->len;
    return rl_mean_text(typical->profile.stacks->capture->facts, "", (double)ns / count, count);
}

static char *describe(const RlTypical *typical, const Shares *shares)
{
    GString *text = g_string_new(NULL);
    const RlShortText length = mean_text(typical, typical->total_ns),
                      program = mean_text(typical, shares->program_ns),
                      waiting = mean_text(typical, shares->waiting_ns);
    if (shares->driver_ns > 0)
        g_string_printf(
            text,
            _("A typical frame takes %s: %s in the driver, %s in the program and %s waiting."),
            length.text, mean_text(typical, shares->driver_ns).text, program.text, waiting.text);
    else
        g_string_printf(text, _("A typical frame takes %s: %s in the program and %s waiting."),
                        length.text, program.text, waiting.text);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < TOP_PATHS && shares->top[i]; i++) {
        g_autofree char *name = rl_profile_name(&typical->profile, shares->top[i]);
        g_string_append_printf(list, "%s%s (%s)", i ? ", " : "", name,
                               mean_text(typical, shares->top_ns[i]).text);
    }
    if (list->len > 0)
        g_string_append_printf(g_string_append_c(text, ' '), _("Costliest: %s."), list->str);
    return g_string_free(text, FALSE);
}

gboolean rl_find_steady_cost(const RlInquiry *inquiry, GError **error)
{
    const RlSubject *subject = &inquiry->subject;
    const RlFrameSummary summary = rl_frames_summarise(subject);
    g_auto(RlProfiler) profiler = rl_profiler_for(subject, inquiry->progress);
    g_auto(RlTypical) typical = {0};
    if (!rl_typical_init(&typical, &profiler, subject->frames, summary.first, summary.end, error))
        return FALSE;
    if (typical.total_ns <= rl_clock_noise(subject->capture))
        return TRUE;
    const Shares shares = find_shares(&typical.profile);
    const guint32 node = shares.top[0] ? shares.top[0] : shares.longest_wait;
    RlDiagnosis *found =
        rl_inquiry_add(inquiry, RL_FINDING_STEADY, describe(&typical, &shares),
                       (shares.driver_ns + shares.program_ns) / typical.frames->len,
                       rl_profile_node(&typical.profile, node)->example);
    g_free(found->cost_text);
    found->cost_text = g_strdup_printf(
        _("%s a frame"), mean_text(&typical, shares.driver_ns + shares.program_ns).text);
    found->frame = g_array_index(typical.frames, guint32, typical.frames->len / 2);
    return TRUE;
}
