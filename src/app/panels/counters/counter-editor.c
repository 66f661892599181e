/* A list of the counters beside a form for the chosen one. Nothing is written until Save. */
#include "counter-editor.h"

#include "app/widgets/widgets.h"
#include "function-offers.h"

#define FAILURE_WIDTH 520

struct _RlCounterEditor {
    GtkWindow parent;
    GtkListBox *list;
    GtkWidget *pages, *save, *body, *add, *remove, *add_presets;
    GtkEditable *fields[RL_N_COUNTER_FIELDS], *search;
    GtkLabel *remarks[RL_N_COUNTER_FIELDS], *failure;
    RlOffers offers;
    guint scroller;

    RlState *state;
    RlTaskGroup *tasks;
    RlCapture *capture;
    RlTotals *totals;
    GString *text;              /* what the file held when the dialog opened */
    GPtrArray *rules, *presets; /* RlCounterRule: those of `text`, and the usual ones */
    GPtrArray *drafts;          /* RlCounterDraft: one for each row of the list */
    RlCounterDraft *shown;      /* in the form; NULL while that is being filled */
    gboolean insisting;         /* Save was tried, so an empty field is now a mistake too */
};

G_DECLARE_FINAL_TYPE(RlCounterEditor, rl_counter_editor, RL, COUNTER_EDITOR, GtkWindow)
G_DEFINE_FINAL_TYPE(RlCounterEditor, rl_counter_editor, GTK_TYPE_WINDOW)

/* -1 while the calls are still being counted. */
static gint64 count_calls(const RlCounterEditor *self, const char *patterns)
{
    if (!self->totals)
        return -1;
    g_autofree guint8 *matches = rl_offers_match(&self->offers, patterns);
    gint64 calls = 0;
    for (guint32 i = 0; i < rl_names_count(self->offers.names); i++)
        calls += matches[i] ? self->totals[i].calls : 0;
    return calls;
}

static gboolean counts_nothing(const RlCounterEditor *self, const RlCounterDraft *draft)
{
    return count_calls(self, draft->fields[RL_COUNTER_ADD]) == 0 &&
           count_calls(self, draft->fields[RL_COUNTER_SUBTRACT]) == 0;
}

/* What a field of functions comes to in this capture. The caller frees it. */
static char *describe_functions(const RlCounterEditor *self, const char *text)
{
    g_auto(GStrv) patterns = rl_counter_patterns_split(text);
    const gint64 calls = count_calls(self, text);
    if (!*patterns || calls < 0)
        return NULL;
    if (calls == 0)
        return g_strdup(_("Nothing in this capture matches."));
    char **unmatched = patterns;
    while (*unmatched && count_calls(self, *unmatched) > 0)
        unmatched++;
    if (*unmatched)
        return g_strdup_printf(ngettext("%s call in this capture, but none of “%s”.",
                                        "%s calls in this capture, but none of “%s”.",
                                        (gulong)calls),
                               rl_count_text(calls).text, *unmatched);
    return g_strdup_printf(
        ngettext("%s call in this capture.", "%s calls in this capture.", (gulong)calls),
        rl_count_text(calls).text);
}

static void show_remarks(const RlCounterEditor *self)
{
    for (RlCounterField field = 0; self->shown && field < RL_N_COUNTER_FIELDS; field++) {
        const char *text = self->shown->fields[field];
        const char *mistake = rl_counter_draft_check(self->drafts, self->shown, field);
        const gboolean wrong = mistake && (*text || self->insisting);
        g_autofree char *tally = field == RL_COUNTER_NAME ? NULL : describe_functions(self, text);
        gtk_label_set_text(self->remarks[field], mistake ? mistake : tally);
        rl_set_class(self->remarks[field], "mistake", wrong);
        rl_set_class(self->remarks[field], "dim-label", !wrong);
        rl_set_class(self->fields[field], "mistake", wrong);
    }
}

/* A counter that counts nothing in this capture is dimmed. */
static void show_row(const RlCounterEditor *self, guint index)
{
    const RlCounterDraft *draft = self->drafts->pdata[index];
    const char *name = draft->fields[RL_COUNTER_NAME];
    GtkWidget *label =
        gtk_list_box_row_get_child(gtk_list_box_get_row_at_index(self->list, (int)index));
    gtk_label_set_text(GTK_LABEL(label), *name ? name : _("New counter"));
    rl_set_class(label, "dim-label", counts_nothing(self, draft));
}

static void add_row(const RlCounterEditor *self, guint index)
{
    gtk_list_box_append(self->list, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                                 PANGO_ELLIPSIZE_END, NULL));
    show_row(self, index);
}

static void select_row(const RlCounterEditor *self, guint index)
{
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, (int)index));
}

static guint selected_index(const RlCounterEditor *self)
{
    return (guint)gtk_list_box_row_get_index(gtk_list_box_get_selected_row(self->list));
}

/* The first preset from `index` on whose name no counter has, or their number. */
static guint next_missing_preset(const RlCounterEditor *self, guint index)
{
    for (; index < self->presets->len; index++) {
        const RlCounterRule *preset = self->presets->pdata[index];
        gboolean found = FALSE;
        for (guint i = 0; i < self->drafts->len; i++)
            found |= g_str_equal(
                ((const RlCounterDraft *)self->drafts->pdata[i])->fields[RL_COUNTER_NAME],
                rl_counter_title(preset->name));
        if (!found)
            break;
    }
    return index;
}

static void enable_buttons(const RlCounterEditor *self)
{
    const gboolean has_room = self->drafts->len < RL_MAX_COUNTERS;
    gtk_widget_set_sensitive(self->add, has_room);
    gtk_widget_set_sensitive(self->remove, self->shown != NULL);
    gtk_widget_set_sensitive(self->add_presets,
                             has_room && next_missing_preset(self, 0) < self->presets->len);
}

static void scroll_to_selection(gpointer data)
{
    RlCounterEditor *self = data;
    self->scroller = 0;
    if (!self->shown)
        return;
    GtkAdjustment *adjustment = gtk_list_box_get_adjustment(self->list);
    const double height = gtk_adjustment_get_upper(adjustment) / self->drafts->len;
    const double top = selected_index(self) * height;
    if (gtk_adjustment_get_page_size(adjustment) > 0)
        gtk_adjustment_clamp_page(adjustment, top, top + height);
}

/* The list also asks for this while it is being laid out, when it must not scroll. */
static void queue_scrolling(RlCounterEditor *self)
{
    if (!self->scroller && self->drafts)
        self->scroller = g_idle_add_once(scroll_to_selection, self);
}

static void on_search_changed(RlCounterEditor *self)
{
    rl_offers_fill(&self->offers, gtk_editable_get_text(self->search));
}

static void on_row_selected(RlCounterEditor *self, GtkListBoxRow *row)
{
    if (!self->drafts)
        return;
    RlCounterDraft *draft = row ? self->drafts->pdata[gtk_list_box_row_get_index(row)] : NULL;
    self->shown = NULL;
    for (RlCounterField field = 0; draft && field < RL_N_COUNTER_FIELDS; field++)
        gtk_editable_set_text(self->fields[field], draft->fields[field]);
    self->shown = draft;
    gtk_stack_set_visible_child_name(GTK_STACK(self->pages), draft ? "form" : "empty");
    gtk_editable_set_text(self->search, "");
    on_search_changed(self);
    show_remarks(self);
    enable_buttons(self);
    queue_scrolling(self);
}

static void on_field_changed(RlCounterEditor *self, GtkEditable *changed)
{
    if (!self->shown)
        return;
    for (RlCounterField field = 0; field < RL_N_COUNTER_FIELDS; field++) {
        g_free(self->shown->fields[field]);
        self->shown->fields[field] = g_strdup(gtk_editable_get_text(self->fields[field]));
    }
    if (changed != self->fields[RL_COUNTER_NAME])
        rl_offers_follow(&self->offers, gtk_editable_get_text(self->search));
    show_row(self, selected_index(self));
    show_remarks(self);
    enable_buttons(self);
}

static void on_add(RlCounterEditor *self)
{
    self->insisting = FALSE;
    rl_counter_drafts_add(self->drafts, NULL);
    add_row(self, self->drafts->len - 1);
    select_row(self, self->drafts->len - 1);
    gtk_widget_grab_focus(GTK_WIDGET(self->fields[RL_COUNTER_NAME]));
}

static void on_remove(RlCounterEditor *self)
{
    const guint index = selected_index(self);
    gtk_list_box_remove(self->list, GTK_WIDGET(gtk_list_box_get_selected_row(self->list)));
    self->shown = NULL;
    g_ptr_array_remove_index(self->drafts, index);
    if (self->drafts->len > 0)
        select_row(self, MIN(index, self->drafts->len - 1));
    else
        on_row_selected(self, NULL);
}

static void on_add_presets(RlCounterEditor *self)
{
    for (guint i = 0; (i = next_missing_preset(self, i)) < self->presets->len &&
                      self->drafts->len < RL_MAX_COUNTERS;) {
        rl_counter_drafts_add(self->drafts, self->presets->pdata[i]);
        add_row(self, self->drafts->len - 1);
    }
    select_row(self, self->drafts->len - 1);
}

/* Goes to the first field that has a mistake. FALSE if none has. */
static gboolean show_mistake(RlCounterEditor *self)
{
    for (guint i = 0; i < self->drafts->len; i++) {
        for (RlCounterField field = 0; field < RL_N_COUNTER_FIELDS; field++) {
            if (!rl_counter_draft_check(self->drafts, self->drafts->pdata[i], field))
                continue;
            self->insisting = TRUE;
            select_row(self, i);
            show_remarks(self);
            gtk_widget_grab_focus(GTK_WIDGET(self->fields[field]));
            return TRUE;
        }
    }
    return FALSE;
}

/* The file is small, and saving it here leaves no moment at which closing could lose the edit. */
static void on_save(RlCounterEditor *self)
{
    if (show_mistake(self))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = rl_counter_drafts_write(self->drafts, self->text->str, self->rules);
    if (!g_str_equal(text, self->text->str))
        g_free(rl_counter_rules_save(rl_state_get_counters_path(self->state), self->text->str, text,
                                     &error));
    rl_show_text(self->failure, error ? error->message : NULL);
    if (error)
        return;
    rl_state_recount(self->state);
    gtk_window_close(GTK_WINDOW(self));
}

static gpointer count_all(const RlScene *scene, gconstpointer input, const RlProgress *progress,
                          GError **error)
{
    const RlRange whole = rl_range_whole(scene->data->source);
    g_autofree RlTotals *totals = rl_totals_compute(scene->data->source, &whole, NULL, progress);
    return rl_progress_check(progress, error) ? g_steal_pointer(&totals) : NULL;
}

static void take_totals(gpointer owner, gpointer totals, const GError *error)
{
    RlCounterEditor *self = owner;
    self->offers.totals = self->totals = totals;
    for (guint i = 0; i < self->drafts->len; i++)
        show_row(self, i);
    on_search_changed(self);
    show_remarks(self);
}

static const RlTaskType totals_task = {
    .run = count_all, .done = take_totals, .free_result = g_free};

static void dispose(GObject *object)
{
    RlCounterEditor *self = RL_COUNTER_EDITOR(object);
    self->shown = NULL;
    self->offers.totals = NULL;
    g_clear_pointer(&self->tasks, rl_task_group_free);
    g_clear_pointer(&self->drafts, g_ptr_array_unref);
    g_clear_handle_id(&self->scroller, g_source_remove);
    g_clear_object(&self->state);
    gtk_widget_dispose_template(GTK_WIDGET(self), rl_counter_editor_get_type());
    G_OBJECT_CLASS(rl_counter_editor_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    RlCounterEditor *self = RL_COUNTER_EDITOR(object);
    g_clear_pointer(&self->rules, g_ptr_array_unref);
    g_ptr_array_unref(self->presets);
    if (self->text)
        g_string_free(self->text, TRUE);
    g_free(self->totals);
    rl_defer((GDestroyNotify)rl_capture_unref, self->capture);
    G_OBJECT_CLASS(rl_counter_editor_parent_class)->finalize(object);
}

static void rl_counter_editor_class_init(RlCounterEditorClass *class)
{
    static const struct {
        const char *id;
        gssize offset;
    } children[] = {
        {"name", G_STRUCT_OFFSET(RlCounterEditor, fields[RL_COUNTER_NAME])},
        {"adding", G_STRUCT_OFFSET(RlCounterEditor, fields[RL_COUNTER_ADD])},
        {"subtracting", G_STRUCT_OFFSET(RlCounterEditor, fields[RL_COUNTER_SUBTRACT])},
        {"name_remark", G_STRUCT_OFFSET(RlCounterEditor, remarks[RL_COUNTER_NAME])},
        {"adding_remark", G_STRUCT_OFFSET(RlCounterEditor, remarks[RL_COUNTER_ADD])},
        {"subtracting_remark", G_STRUCT_OFFSET(RlCounterEditor, remarks[RL_COUNTER_SUBTRACT])},
        {"functions", G_STRUCT_OFFSET(RlCounterEditor, offers.list)},
        {"more", G_STRUCT_OFFSET(RlCounterEditor, offers.more)}};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "counter-editor.ui");
    for (gsize i = 0; i < G_N_ELEMENTS(children); i++)
        gtk_widget_class_bind_template_child_full(widget_class, children[i].id, FALSE,
                                                  children[i].offset);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, list);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, pages);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, save);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, body);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, add);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, remove);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, add_presets);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, search);
    gtk_widget_class_bind_template_child(widget_class, RlCounterEditor, failure);
    gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
    gtk_widget_class_bind_template_callback(widget_class, queue_scrolling);
    gtk_widget_class_bind_template_callback(widget_class, on_field_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_add);
    gtk_widget_class_bind_template_callback(widget_class, on_remove);
    gtk_widget_class_bind_template_callback(widget_class, on_add_presets);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
}

static void rl_counter_editor_init(RlCounterEditor *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rl_close_on_escape(GTK_WINDOW(self));
    self->offers.fields[0] = self->fields[RL_COUNTER_ADD];
    self->offers.fields[1] = self->fields[RL_COUNTER_SUBTRACT];
    self->presets = rl_counter_rules_parse(rl_counter_presets(), -1, NULL);
}

/* A file that is not there yet has no counters. One that cannot be understood is left alone. */
static gboolean read_file(RlCounterEditor *self, const char *path)
{
    g_autoptr(GError) error = NULL;
    self->text = rl_counter_rules_read(path, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)) {
        g_clear_error(&error);
        self->text = g_string_new(NULL);
    }
    if (self->text &&
        (self->rules = rl_counter_rules_parse(self->text->str, (gssize)self->text->len, &error)))
        return TRUE;
    g_autofree char *own = rl_counter_rules_path();
    g_autofree char *name = g_filename_display_name(path ? path : own);
    g_autofree char *message = g_strdup_printf(
        _("%s\n\nThe file %s is left as it is. Mend it in a text editor, and then open this dialog again."),
        error->message, name);
    rl_show_text(self->failure, message);
    gtk_widget_set_visible(self->body, FALSE);
    gtk_widget_set_sensitive(self->save, FALSE);
    gtk_window_set_default_size(GTK_WINDOW(self), FAILURE_WIDTH, -1);
    return FALSE;
}

/* The first counter that counts something here, or else the first of all. */
static guint first_in_use(const RlCounterEditor *self, const RlCounters *counters)
{
    const RlCounter *first =
        counters && counters->counters->len > 0 ? counters->counters->pdata[0] : NULL;
    for (guint i = 0; first && i < self->rules->len; i++)
        if (g_str_equal(((const RlCounterRule *)self->rules->pdata[i])->name, first->name))
            return i;
    return 0;
}

void rl_counter_editor_show(RlState *state, GtkWidget *widget, gboolean adding)
{
    const RlScene *scene = rl_state_get_scene(state);
    RlCounterEditor *self = g_object_new(rl_counter_editor_get_type(), "transient-for",
                                         gtk_widget_get_root(widget), NULL);
    self->state = g_object_ref(state);
    self->capture = rl_capture_ref(scene->data->source);
    self->offers.names = &self->capture->facts->functions;
    if (read_file(self, rl_state_get_counters_path(state))) {
        /* The file may have been mended since it was counted. */
        if (!scene->counters)
            rl_state_recount(state);
        self->drafts = rl_counter_drafts_new(self->rules);
        for (guint i = 0; i < self->drafts->len; i++)
            add_row(self, i);
        if (self->drafts->len < RL_MAX_COUNTERS && (adding || self->drafts->len == 0)) {
            on_add(self);
        } else {
            select_row(self, first_in_use(self, scene->counters));
            gtk_widget_grab_focus(GTK_WIDGET(gtk_list_box_get_selected_row(self->list)));
        }
        self->tasks = rl_task_group_new(rl_state_get_tasks(state), self);
        rl_task_group_start(self->tasks, &totals_task, scene, NULL);
    }
    gtk_window_present(GTK_WINDOW(self));
}
