/* The mistakes that vendors' guides to OpenGL ES warn of, as far as names and times show them.
 *
 * A rule is tried on the calls that the program itself makes of the API, for one frame. It gives
 * advice only where those calls cost something: in late frames, most of the cause's excess; in
 * typical frames, a share of the frame. */
#include "kinds.h"

/* Less is not worth changing a program for: this share of the frame, and of the budget. */
#define FRAME_SHARE 0.1
#define BUDGET_SHARE 0.02
/* This many calls for each draw are taken for one. */
#define EACH 0.8
/* With this many draws, their time is the driver's own work rather than what they draw. */
#define MANY_DRAWS 100
#define ALL_BUT_ROUNDING 0.99
/* Being pre-empted in a call is no cost of the call's. */
#define USES (RL_USES_ALL & ~RL_USES(PREEMPTED))

#define DRAWS "glDrawArrays*", "glDrawElements*", "glDrawRangeElements*"
#define UPLOADS "glTexImage*", "glCompressedTexImage*", "glTexStorage*", "glGenerateMipmap*"
#define CREATIONS                                                                                  \
    "glGenTextures", "glGenBuffers", "glGenFramebuffers*", "glGenRenderbuffers*",                  \
        "glGenVertexArrays*", "eglCreateImage*"
#define STATE                                                                                      \
    "glUseProgram", "glBind*", "glActiveTexture", "glEnable*", "glDisable*", "glBlend*",           \
        "glDepth*", "glStencil*", "glCullFace", "glTexParameter*", "glVertexAttribPointer"

typedef struct {
    const char *title, *advice;
    const char *const *functions; /* the mistake; the least figures below are theirs */
    const char *const *needs;     /* one of these must be called too */
    const char *const *with;      /* their time is part of its cost */
    const char *const *delayed;   /* so is their excess, in the same frame or the next */
    const char *before;           /* says why, where the cost is mostly theirs */
    double calls, calls_a_draw, ns_a_call;
    gboolean habit;   /* it is no mistake in a single frame */
    gboolean paces;   /* it is no mistake in frames that are on time */
    gboolean put_off; /* the driver does its work in the next draw */
} Rule;

static const Rule rules[] = {
    {N_("Compiling shaders in frames"),
     N_("A driver compiles a shader when it is linked and when it is first drawn with: do both at start-up."),
     .functions = RL_NAMES("glCompileShader", "glLinkProgram", "glProgramBinary*",
                           "glCreateShaderProgramv*"),
     .delayed = RL_NAMES(DRAWS, "glUseProgram", "glGetProgramiv", "glGetShaderiv"),
     .before = N_("A shader program was made just before.")},
    {N_("Waiting for the GPU"),
     N_("Do not wait for the frame that is being drawn: read its pixels, or test its fence, a frame or two later."),
     .functions = RL_NAMES("glFinish*", "eglWaitClient", "eglWaitGL", "glXWaitGL", "glReadPixels",
                           "glReadnPixels*", "glCopyTexImage*", "glCopyTexSubImage*")},
    /* A capture does not say which fence it is. */
    {N_("Waiting for the GPU"),
     N_("If the fence is that of the frame being drawn, test it a frame or two later. If it is an older one, the GPU has too much to do."),
     .functions = RL_NAMES("glClientWaitSync*", "eglClientWaitSync*"), .paces = TRUE},
    {N_("Uploading textures in frames"),
     N_("Upload textures and make their mipmaps ahead of time, or a part in each frame."),
     .functions = RL_NAMES(UPLOADS)},
    /* Copying a frame's vertices takes microseconds. */
    {N_("Updating what is being drawn"),
     N_("The update may be waiting for the GPU to finish with the old data: use several buffers or textures in turn."),
     .functions =
         RL_NAMES("glBufferSubData", "glMapBuffer*", "glTexSubImage*", "glCompressedTexSubImage*"),
     .needs = RL_NAMES(DRAWS), .ns_a_call = 100 * RL_US},
    {N_("Making objects in every frame"),
     N_("Keep objects from frame to frame, instead of creating and deleting them."),
     .functions = RL_NAMES("glDeleteTextures", "glDeleteBuffers", "glDeleteFramebuffers*",
                           "glDeleteRenderbuffers*", "glDeleteVertexArrays*", "eglDestroyImage*"),
     .needs = RL_NAMES(CREATIONS),
     .with = RL_NAMES(CREATIONS, UPLOADS, "glBufferData", "glRenderbufferStorage*"), .habit = TRUE},
    {N_("Too many draws"), N_("Batch the draws into fewer calls, and sort them by state."),
     .functions = RL_NAMES(DRAWS), .with = RL_NAMES(STATE, "glUniform*"), .calls = 2 * MANY_DRAWS},
    {N_("A program for each draw"),
     N_("Sort the draws by program, and call glUseProgram only when it changes."),
     .functions = RL_NAMES("glUseProgram"), .needs = RL_NAMES(DRAWS), .calls = 20,
     .calls_a_draw = EACH, .put_off = TRUE},
    {N_("Many state changes"), N_("Sort the draws by state, and set only what changes."),
     .functions = RL_NAMES(STATE), .needs = RL_NAMES(DRAWS), .calls = 100, .calls_a_draw = 10,
     .put_off = TRUE},
    {N_("Asking the driver for each draw"),
     N_("Ask once and keep the answer; call glGetError only in a debug build."),
     .functions = RL_NAMES("glGetError", "glGetBoolean*", "glGetFloat*", "glGetInteger*",
                           "glGetString*", "glGetUniform*", "glGetAttribLocation", "glGetProgram*",
                           "glGetTex*", "glIsEnabled*"),
     .needs = RL_NAMES(DRAWS), .calls = 5, .calls_a_draw = EACH},
    {N_("Flushing several times a frame"),
     N_("Flush once in a frame at most; the swap does it too."), .functions = RL_NAMES("glFlush"),
     .calls = 3, .put_off = TRUE},
    {N_("Switching contexts several times a frame"),
     N_("Make the context current once, and leave it so."),
     .functions = RL_NAMES("eglMakeCurrent", "glXMakeCurrent", "glXMakeContextCurrent"), .calls = 3,
     .put_off = TRUE},
};

/* The paths on which the program calls the API. What the driver calls of it is not the program's
 * doing, and the call that ends a frame is no mistake. The caller frees the array. */
static GArray *list_api_calls(const RlProfile *profile, guint32 marker)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 node = 1; node < rl_profile_count(profile); node++) {
        const RlStack *stack = rl_profile_node(profile, node);
        if (rl_profile_flags(profile, node) & RL_ROLE_API && stack->function != marker &&
            !profile->times[stack->parent].in_driver)
            g_array_append_val(nodes, node);
    }
    return nodes;
}

/* Frames to try the rules on. */
typedef struct {
    const RlContrast *contrast;
    GArray *nodes; /* those that no rule has accounted for yet */
    double draws;
    const RlProfile *one;    /* one of the frames */
    const RlProfile *before; /* the frame before a single late one, or NULL */
    guint32 culprit;         /* only its time is a cost; the root stands for all */
} Trial;

static gboolean lies_within(const RlProfile *profile, guint32 node, guint32 outer)
{
    while (node && node != outer)
        node = rl_profile_node(profile, node)->parent;
    return node == outer;
}

/* What some functions come to in a frame, and their costliest path. */
typedef struct {
    double calls, usual_calls, ns, excess_ns;
    guint32 node;
    double node_ns;
} Sum;

/* Only of the paths whose calls take at least `ns_a_call`. */
static Sum add_up_slow(const Trial *trial, const char *const *functions, double ns_a_call)
{
    const RlProfile *profile = trial->contrast->after;
    Sum sum = {0};
    for (guint i = 0; functions && i < trial->nodes->len; i++) {
        const guint32 node = g_array_index(trial->nodes, guint32, i);
        if (!rl_name_is_among(rl_stacks_name(profile->stacks, node), functions))
            continue;
        const RlChange change = rl_contrast_change(trial->contrast, node, USES);
        if (change.ns < ns_a_call * change.calls)
            continue;
        sum.calls += change.calls;
        sum.usual_calls += change.usual_calls;
        sum.ns += change.ns;
        if (!trial->culprit || lies_within(profile, node, trial->culprit) ||
            lies_within(profile, trial->culprit, node))
            sum.excess_ns += change.excess_ns;
        if (!sum.node || change.excess_ns > sum.node_ns) {
            sum.node = node;
            sum.node_ns = change.excess_ns;
        }
    }
    return sum;
}

static Sum add_up(const Trial *trial, const char *const *functions)
{
    return add_up_slow(trial, functions, 0);
}

/* The length of the longest call of some functions, or -1 if there is none. */
static gint64 longest_call(const RlProfile *profile, const char *const *functions)
{
    gint64 ns = -1;
    for (guint32 node = 1; profile && functions && node < rl_profile_count(profile); node++)
        if (rl_name_is_among(rl_stacks_name(profile->stacks, node), functions))
            ns = MAX(ns, rl_profile_node(profile, node)->example_ns);
    return ns;
}

static gboolean calls_any(const RlProfile *profile, const char *const *functions)
{
    return longest_call(profile, functions) >= 0;
}

/* The other functions whose time is part of the cost, or NULL. */
static const char *const *involved_with(const Rule *rule, const Trial *trial, const Sum *own)
{
    static const char *const draws[] = {DRAWS, NULL};
    return rule->put_off && trial->draws >= MANY_DRAWS && own->calls >= EACH * trial->draws
               ? draws
               : rule->with;
}

/* Whether it is the number of calls that costs `ns`: no one call has most of that, and late frames
 * make more of them than others do. */
static gboolean number_is_to_blame(const Rule *rule, const Trial *trial, const Sum *own, double ns)
{
    const gint64 longest_ns = MAX(longest_call(trial->one, rule->functions),
                                  longest_call(trial->one, involved_with(rule, trial, own)));
    return !rl_is_most((double)(longest_ns - trial->one->profiler.capture->facts->tick_ns), ns) &&
           own->calls > own->usual_calls && rl_figures_differ(own->calls, own->usual_calls);
}

/* What the mistake costs, or 0 if it is not made. */
static double cost_of(const Rule *rule, const Trial *trial)
{
    const RlContrast *contrast = trial->contrast;
    const Sum own = add_up_slow(trial, rule->functions, rule->ns_a_call);
    const gboolean made = own.calls >= MAX(rule->calls, RL_RARE_SHARE) &&
                          own.calls >= rule->calls_a_draw * trial->draws &&
                          (!rule->paces || trial->culprit) &&
                          (!rule->needs || calls_any(contrast->after, rule->needs)) &&
                          (!rule->habit || contrast->after->units > 1);
    if (!made && !(rule->delayed && calls_any(trial->before, rule->functions)))
        return 0;
    const double ns = own.excess_ns + add_up(trial, involved_with(rule, trial, &own)).excess_ns +
                      (contrast->before ? add_up(trial, rule->delayed).excess_ns : 0);
    return rule->calls == 0 || number_is_to_blame(rule, trial, &own, ns) ? ns : 0;
}

/* The rule whose mistake costs most, if that is over `*ns` and worth having; it then sets `*ns`. */
static const Rule *find_costliest(const Trial *trial, gint64 budget_ns, double *ns)
{
    const double frame_ns = rl_contrast_change(trial->contrast, 0, RL_USES_ALL).ns;
    const Rule *costliest = NULL;
    *ns = MAX(*ns, MAX(FRAME_SHARE * frame_ns, BUDGET_SHARE * (double)budget_ns));
    for (const Rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++) {
        const double cost_ns = cost_of(rule, trial);
        costliest = cost_ns > *ns ? rule : costliest;
        *ns = MAX(*ns, cost_ns);
    }
    return costliest;
}

static gboolean profile_frame(RlProfile *profile, const RlTypical *typical, guint32 frame,
                              GError **error)
{
    const RlProfiler *profiler = &typical->profile.profiler;
    const RlRange range = rl_track_range_of_frame(typical->frames, profiler->capture, frame);
    return rl_profile_range(profile, profiler, &range, typical->frames->track, error);
}

static Trial trial_of(const RlContrast *contrast, GArray *nodes, const RlProfile *one,
                      guint32 culprit)
{
    Trial trial = {contrast, nodes, .one = one, .culprit = culprit};
    trial.draws = add_up(&trial, RL_NAMES(DRAWS)).calls;
    return trial;
}

gboolean rl_finding_advise(RlFinding *finding, const RlTypical *typical, const RlContrast *contrast,
                           const RlCause *cause, GError **error)
{
    const RlProfile *profile = contrast->after;
    if (cause->culprit.node == RL_NONE || cause->culprit.node == 0 || rl_cause_is_held(cause))
        return TRUE;
    g_autoptr(GArray) nodes = list_api_calls(profile, typical->frames->marker);
    g_auto(RlProfile) one = {0};
    g_auto(RlProfile) before = {0};
    if (nodes->len == 0 || !profile_frame(&one, typical, finding->frame, error))
        return nodes->len == 0;
    Trial trial = trial_of(contrast, nodes, &one, cause->culprit.node);
    if (trial.draws > 0 && contrast->before && profile->units == 1 && finding->frame > 0) {
        if (!profile_frame(&before, typical, finding->frame - 1, error))
            return FALSE;
        trial.before = &before;
    }
    double ns = cause->culprit.ns / 2;
    const Rule *rule = find_costliest(&trial, typical->budget_ns, &ns);
    finding->advice = rule ? _(rule->advice) : NULL;
    if (rule && rule->delayed && !rl_is_most(add_up(&trial, rule->functions).excess_ns, ns)) {
        GString *text = g_string_new(finding->text);
        rl_append_sentence(text, "%s", _(rule->before));
        g_free(finding->text);
        finding->text = g_string_free(text, FALSE);
    }
    return TRUE;
}

static char *describe(const RlContrast *contrast, const Sum *own, const Sum *with, double ns)
{
    const RlProfile *profile = contrast->after;
    const RlChange change = rl_contrast_change(contrast, own->node, USES);
    const gint64 calls = MAX(llround(change.calls), 1);
    const RlShortText cost = rl_time_text(&profile->profiler, ns, profile->units);
    g_autofree char *name = rl_path_label(profile, own->node);
    GString *text = g_string_new(NULL);
    rl_append_sentence(text,
                       ngettext("A typical frame of %s has %s call of %s.",
                                "A typical frame of %s has %s calls of %s.", (gulong)calls),
                       rl_time_text(&profile->profiler,
                                    rl_contrast_change(contrast, 0, RL_USES_ALL).ns, profile->units)
                           .text,
                       rl_count_text(calls).text, name);
    if (with->node_ns > own->node_ns) {
        g_autofree char *other = rl_path_label(profile, with->node);
        rl_append_sentence(text, _("With the calls involved, chiefly %s, that takes %s."), other,
                           cost.text);
    } else {
        rl_append_sentence(text,
                           change.ns >= ALL_BUT_ROUNDING * ns
                               ? _("That takes %s.")
                               : _("With the calls involved, that takes %s."),
                           cost.text);
    }
    return g_string_free(text, FALSE);
}

/* Its calls are then dropped from the trial, so that no time is counted for two mistakes. */
static void report_mistake(RlInquiry *inquiry, Trial *trial, const Rule *rule, double ns,
                           guint32 frame)
{
    const RlContrast *contrast = trial->contrast;
    const RlProfile *profile = contrast->after;
    const Sum own = add_up_slow(trial, rule->functions, rule->ns_a_call);
    const char *const *involved = involved_with(rule, trial, &own);
    const Sum with = add_up(trial, involved);
    for (guint i = trial->nodes->len; i-- > 0;) {
        const char *name = rl_stacks_name(profile->stacks, g_array_index(trial->nodes, guint32, i));
        if (rl_name_is_among(name, rule->functions) ||
            (involved && rl_name_is_among(name, involved)))
            g_array_remove_index_fast(trial->nodes, i);
    }
    if (inquiry->slow_run && inquiry->slow_run->advice == _(rule->advice))
        return;
    RlFinding *finding = rl_inquiry_add(
        inquiry, g_strdup(_(rule->title)), describe(contrast, &own, &with, ns),
        g_strdup_printf(_("%s a frame"), rl_time_text(&profile->profiler, ns, profile->units).text),
        ns, rl_profile_node(profile, own.node)->example);
    const RlCause cause = {.culprit = {.node = own.node, .inner = own.node}};
    finding->breakdown = rl_breakdown_new(RL_OF_TYPICAL_FRAME, contrast, &cause, 0, RL_USES_ALL);
    finding->advice = _(rule->advice);
    finding->frame = frame;
    finding->show = RL_SHOW_PATH;
}

gboolean rl_inquiry_add_mistakes(RlInquiry *inquiry, const RlContrast *contrast, guint32 frame,
                                 GError **error)
{
    g_autoptr(GArray) nodes = list_api_calls(contrast->after, inquiry->typical.frames->marker);
    g_auto(RlProfile) one = {0};
    if (!profile_frame(&one, &inquiry->typical, frame, error))
        return FALSE;
    Trial trial = trial_of(contrast, nodes, &one, 0);
    for (guint i = 0; i < RL_MOST_OF_A_KIND; i++) {
        double ns = 0;
        const Rule *rule = find_costliest(&trial, inquiry->budget_ns, &ns);
        if (!rule)
            break;
        report_mistake(inquiry, &trial, rule, ns, frame);
    }
    return TRUE;
}
