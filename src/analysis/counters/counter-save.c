/* Saving counters that another window may have changed meanwhile: a three-way merge. */
#include <rankline/analysis/counters.h>

#include <fcntl.h>
#include <glib/gstdio.h>
#include <rankline/base/output.h>
#include <sys/file.h>

/* NULL if there is no counter of this name. */
static const char *text_of(const GPtrArray *rules, const char *name)
{
    for (guint i = 0; rules && i < rules->len; i++) {
        const RlCounterRule *rule = rules->pdata[i];
        if (g_str_equal(rule->name, name))
            return rule->text;
    }
    return NULL;
}

static gboolean merge_counter(GString *out, const char *name, const GPtrArray *base,
                              const GPtrArray *ours, const GPtrArray *theirs, GError **error)
{
    const char *old = text_of(base, name), *our = text_of(ours, name);
    const char *their = text_of(theirs, name);
    const gboolean edited = g_strcmp0(our, old) != 0;
    if (edited && g_strcmp0(their, old) != 0 && g_strcmp0(their, our) != 0) {
        g_set_error(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("The counter “%s” was also changed elsewhere, so nothing was saved. Give yours another name, or open the editor again to see the other."),
            name);
        return FALSE;
    }
    const char *kept = edited ? our : their;
    if (kept)
        g_string_append_printf(out, "%s%s\n", out->len ? "\n" : "", kept);
    return TRUE;
}

static char *merge(const char *base_text, const char *text, const GString *saved, GError **error)
{
    g_autoptr(GPtrArray) ours = rl_counter_rules_parse(text, -1, error);
    if (!ours)
        return NULL;
    if (!saved)
        return g_strdup(text);
    g_autoptr(GPtrArray) theirs = rl_counter_rules_parse(saved->str, (gssize)saved->len, NULL);
    if (!theirs) {
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_INVALID,
            _("The counters file has a mistake, so nothing was saved. Mend it in a text editor, and save again."));
        return NULL;
    }
    if (g_str_equal(saved->str, base_text) || g_str_equal(saved->str, text))
        return g_strdup(text);

    g_autoptr(GPtrArray) base = rl_counter_rules_parse(base_text, -1, NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < ours->len + theirs->len; i++) {
        const RlCounterRule *rule = i < ours->len ? ours->pdata[i] : theirs->pdata[i - ours->len];
        if ((i < ours->len || !text_of(ours, rule->name)) &&
            !merge_counter(out, rule->name, base, ours, theirs, error))
            return NULL;
    }
    /* In a file with no counters, the comments belong to none. */
    if (ours->len == 0 && *text)
        g_string_append_printf(out, "\n%s", text);
    if (theirs->len == 0 && saved->len > 0)
        g_string_append_printf(out, "\n%s", saved->str);
    /* Together they may be too many. */
    g_autoptr(GPtrArray) merged = rl_counter_rules_parse(out->str, -1, error);
    return merged ? g_strdup(out->str) : NULL;
}

static char *update(const char *path, const char *base, const char *text, GError **error)
{
    g_autoptr(GString) saved = NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !(saved = rl_counter_rules_read(path, error)))
        return NULL;
    g_autofree char *merged = merge(base, text, saved, error);
    if (!merged || (strlen(merged) > RL_MAX_COUNTERS_BYTES &&
                    !rl_fail_limit(error, _("bytes in a counters file"), RL_MAX_COUNTERS_BYTES)))
        return NULL;
    g_autoptr(RlOutput) output = rl_output_open(path, NULL, error);
    if (!output)
        return NULL;
    g_string_append(output->buffer, merged);
    return rl_output_finish(output, error) ? g_steal_pointer(&merged) : NULL;
}

char *rl_counter_rules_save(const char *path, const char *base, const char *text, GError **error)
{
    g_autofree char *target = path ? g_strdup(path) : rl_counter_rules_path();
    g_autofree char *folder = g_path_get_dirname(target);
    g_mkdir_with_parents(folder, 0700);
    /* Savers take turns. The file is replaced, so the lock is on its folder. */
    const int lock = g_open(folder, O_RDONLY | O_CLOEXEC, 0);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    char *saved = update(target, base ? base : "", text, error);
    if (lock >= 0)
        g_close(lock, NULL);
    return saved;
}
