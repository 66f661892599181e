/* The capture's findings, which are looked for in the background, and the one that is shown. */
#include <rankline/view/occurrence.h>

#include "state-private.h"

static gpointer find(const RlScene *scene, gconstpointer unused, const RlProgress *progress,
                     GError **error)
{
    return rl_scene_findings(scene, NULL, progress, error);
}

static void take_findings(gpointer owner, gpointer result, const GError *error)
{
    RlState *self = owner;
    self->findings = result;
    self->findings_problem = result ? NULL : g_strdup(error->message);
    rl_state_notify(self, "findings");
    rl_state_resume_finding(self);
}

static const RlTaskType find_task = {
    .run = find, .done = take_findings, .free_result = (GDestroyNotify)rl_findings_free};

void rl_state_renew_findings(RlState *self)
{
    rl_task_group_drop(self->tasks, &find_task);
    g_clear_pointer(&self->findings, rl_findings_free);
    g_clear_pointer(&self->findings_problem, g_free);
    rl_scene_set_finding(self->scene, NULL);
    if (!self->partial)
        rl_task_group_start(self->tasks, &find_task, self->scene, NULL);
}

const RlFindings *rl_state_get_findings(RlState *self, const char **problem)
{
    if (problem)
        *problem = self->findings_problem;
    return self->findings;
}

void rl_state_ask_finding(RlState *self, const char *option)
{
    guint64 number = 0;
    if (option)
        g_ascii_string_to_unsigned(option, 10, 1, G_MAXUINT, &number, NULL);
    self->asked_finding = (guint)number;
}

void rl_state_resume_finding(RlState *self)
{
    const guint number = self->asked_finding;
    if (!self->findings || number == 0)
        return;
    self->asked_finding = 0;
    if (number > self->findings->all->len)
        return;
    g_autoptr(RlFinding) finding =
        rl_scene_pick_occurrence(self->scene, self->findings->all->pdata[number - 1]);
    if (rl_scene_lacks_evidence(self->scene, finding)) {
        rl_state_show_finding(self, finding);
    } else {
        rl_scene_set_finding(self->scene, finding);
        rl_state_notify(self, "finding scroll");
    }
}

void rl_state_forget_finding(RlState *self)
{
    self->asked_finding = 0;
    if (!self->scene->finding)
        return;
    rl_scene_leave_finding(self->scene);
    rl_state_notify(self, "finding");
}
