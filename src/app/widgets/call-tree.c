/* The widget that shows call lists in a column view, and opens them to a selected call. */
#include "call-tree.h"

#include <rankline/formats/write.h>

#include "call-columns.h"
#include "column-view.h"
#include "widgets.h"

/* Each level of indent is a widget, so a deeper call is shown from one of its callers. */
#define MAX_DEPTH 24U
#define MAX_EXPANDED_ROWS 20000U
#define MAX_COPIED_ROWS 20000U
#define EXPANDING_US 10000

struct _RlCallTree {
    GtkBox parent;
    GtkWidget *root_bar;
    GtkLabel *root_label;
    GtkColumnView *view;
    GtkSelectionModel *selection;
    RlCallColumns *columns;

    RlCallSource source;
    guint32 *order; /* of the tracks; may be NULL */
    GtkTreeListModel *tree;
    RlCallRef root;
    /* The selected call or frame, never both. It is selected again when the tree is rebuilt. */
    RlCallRef call;
    guint32 frame;
    gboolean quiet;   /* the selection is changing, but not by the user's hand */
    gboolean telling; /* a selection is being signalled, so calls to set it are ignored */

    /* The view takes a new tree in a later turn of the main loop than it drops the old one: either
     * costs 200 rows of widgets. */
    struct {
        guint source;
        GtkTreeListRow *selected;
        gboolean focused;
    } attaching;

    struct {
        guint source, depth, limit;
        GtkTreeListRow *last;
    } expanding;
};

G_DEFINE_FINAL_TYPE(RlCallTree, rl_call_tree, GTK_TYPE_BOX)

enum {
    PROP_FLAT = 1,
    PROP_FOLD
};

/* The caller unrefs it. NULL past the last row. */
static RlCallRow *row_at(const RlCallTree *self, guint position)
{
    g_autoptr(GtkTreeListRow) node = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
    return node ? gtk_tree_list_row_get_item(node) : NULL;
}

static guint first_selected(const RlCallTree *self)
{
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
    return gtk_bitset_get_minimum(selected);
}

/* The caller unrefs it. NULL unless just one is selected. */
static RlCallRow *selected_row(const RlCallTree *self)
{
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
    return gtk_bitset_get_size(selected) == 1 ? row_at(self, first_selected(self)) : NULL;
}

/* With NULL, it selects none. */
static void select_node(RlCallTree *self, GtkTreeListRow *node)
{
    if (self->attaching.source) {
        g_set_object(&self->attaching.selected, node);
        return;
    }
    self->quiet = TRUE;
    if (node) {
        gtk_selection_model_select_item(self->selection, gtk_tree_list_row_get_position(node),
                                        TRUE);
        rl_column_view_scroll_to_selection(self->view);
    } else {
        gtk_selection_model_unselect_all(self->selection);
    }
    self->quiet = FALSE;
}

static gboolean attach_tree(gpointer data)
{
    RlCallTree *self = data;
    g_autoptr(GtkTreeListRow) selected = g_steal_pointer(&self->attaching.selected);
    self->attaching.source = 0;
    gtk_multi_selection_set_model(GTK_MULTI_SELECTION(self->selection), G_LIST_MODEL(self->tree));
    if (self->attaching.focused)
        rl_column_view_restore_focus(self->view);
    select_node(self, selected);
    return G_SOURCE_REMOVE;
}

static void attach_tree_now(RlCallTree *self)
{
    if (self->attaching.source) {
        g_source_remove(self->attaching.source);
        attach_tree(self);
    }
}

static void stop_expanding(RlCallTree *self)
{
    g_clear_handle_id(&self->expanding.source, g_source_remove);
    g_clear_object(&self->expanding.last);
}

static void drop_tree(RlCallTree *self)
{
    if (!self->attaching.source)
        self->attaching.focused = rl_column_view_has_focus(self->view);
    stop_expanding(self);
    g_clear_handle_id(&self->attaching.source, g_source_remove);
    g_clear_object(&self->attaching.selected);
    gtk_multi_selection_set_model(GTK_MULTI_SELECTION(self->selection), NULL);
    g_clear_object(&self->tree);
}

static GListModel *open_row(gpointer row, gpointer top)
{
    return G_LIST_MODEL(rl_call_list_open(top, &RL_CALL_ROW(row)->entry));
}

static RlCallList *top_list(const RlCallTree *self)
{
    return RL_CALL_LIST(gtk_tree_list_model_get_model(self->tree));
}

/* Of several tracks, the one with the frames is open from the start. */
static void show_frames(const RlCallTree *self)
{
    const guint position = rl_call_list_find_frame(top_list(self), 0);
    if (position == RL_NONE || rl_capture_count_tracks(self->source.set.capture) == 1)
        return;
    g_autoptr(GtkTreeListRow) track = gtk_tree_list_model_get_child_row(self->tree, position);
    gtk_tree_list_row_set_expanded(track, TRUE);
}

static void rebuild(RlCallTree *self, RlCallRef root)
{
    const RlCapture *capture = self->source.set.capture;
    drop_tree(self);
    self->root = root;
    gtk_widget_set_visible(self->root_bar, rl_call_exists(root));
    g_autofree char *text = rl_call_exists(root)
                                ? g_strdup_printf(_("Showing the calls inside %s, at rank %u"),
                                                  rl_call_name(capture, root), root.rank)
                                : NULL;
    gtk_label_set_text(self->root_label, text);
    if (!capture)
        return;
    RlCallList *top = rl_call_list_new(&self->source.set, self->order, root);
    self->tree = gtk_tree_list_model_new(G_LIST_MODEL(top), FALSE, FALSE, open_row,
                                         g_object_ref(top), g_object_unref);
    show_frames(self);
    /* Ahead of drawing, so that the view is never seen empty. */
    self->attaching.source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, attach_tree, self, NULL);
}

static void choose_root(RlCallTree *self, RlCallRef call)
{
    const RlCallSet *set = &self->source.set;
    const RlCallRef root = self->root;
    const guint32 depth = call.rank - rl_call_set_top_rank(set, call);
    const gboolean fits =
        rl_call_exists(root)
            ? call.rank >= root.rank && call.rank - root.rank <= MAX_DEPTH &&
                  rl_call_equal(rl_call_ancestor(set->capture, call, root.rank), root)
            : depth <= MAX_DEPTH;
    if (!set->flat && !fits)
        rebuild(self, depth > MAX_DEPTH
                          ? rl_call_ancestor(set->capture, call, call.rank - MAX_DEPTH / 2)
                          : RL_NO_CALL);
}

/* The position in `list` that leads to the selected call or frame. */
static guint find_selection(const RlCallTree *self, RlCallList *list)
{
    return rl_call_exists(self->call)
               ? rl_call_list_find(list, rl_call_record(self->source.set.capture, self->call))
               : rl_call_list_find_frame(list, self->frame);
}

/* The row of the selected call or frame, which the caller unrefs; NULL if there is none. */
static GtkTreeListRow *open_down_to_selection(RlCallTree *self)
{
    if (rl_call_exists(self->call))
        choose_root(self, self->call);
    else if (self->frame == RL_NONE)
        return NULL;
    else if (rl_call_exists(self->root))
        rebuild(self, RL_NO_CALL);
    const guint position = find_selection(self, top_list(self));
    GtkTreeListRow *node =
        position == RL_NONE ? NULL : gtk_tree_list_model_get_child_row(self->tree, position);
    while (node) {
        g_autoptr(RlCallRow) row = gtk_tree_list_row_get_item(node);
        if (row->entry.kind == RL_ROW_CALL && rl_call_equal(row->entry.first, self->call))
            break;
        gtk_tree_list_row_set_expanded(node, TRUE);
        if (row->entry.kind == RL_ROW_FRAME && row->entry.number == self->frame)
            break;
        g_autoptr(GtkTreeListRow) parent = node;
        node = gtk_tree_list_row_get_child_row(
            parent, find_selection(self, RL_CALL_LIST(gtk_tree_list_row_get_children(parent))));
    }
    return node;
}

/* Notes what a row selects: a frame, or the call that it begins with. */
static void remember(RlCallTree *self, const RlCallEntry *entry)
{
    self->call = rl_call_entry_is_interval(entry) ? RL_NO_CALL : entry->first;
    self->frame = entry->kind == RL_ROW_FRAME ? entry->number : RL_NONE;
}

static void select_call_or_frame(RlCallTree *self, RlCallRef call, guint32 frame)
{
    if (self->telling || !self->tree)
        return;
    g_autoptr(RlCallRow) row = selected_row(self);
    if (row)
        remember(self, &row->entry);
    if (row && (rl_call_exists(call) ? rl_call_equal(call, self->call)
                                     : frame != RL_NONE && frame == self->frame))
        return;
    self->call = call;
    self->frame = frame;
    g_autoptr(GtkTreeListRow) node = open_down_to_selection(self);
    select_node(self, node);
}

void rl_call_tree_select(RlCallTree *self, RlCallRef call)
{
    select_call_or_frame(self, call, RL_NONE);
}

void rl_call_tree_select_frame(RlCallTree *self, guint32 frame)
{
    select_call_or_frame(self, RL_NO_CALL, frame);
}

static void rebuild_and_select(RlCallTree *self)
{
    rebuild(self, RL_NO_CALL);
    select_call_or_frame(self, self->call, self->frame);
}

void rl_call_tree_set_capture(RlCallTree *self, RlCapture *capture, RlFrames *frames,
                              const guint32 *order)
{
    RlCallSet *set = &self->source.set;
    const RlCallSet old = *set;
    set->capture = capture ? rl_capture_ref(capture) : NULL;
    set->frames = frames ? rl_frames_ref(frames) : NULL;
    g_free(self->order);
    self->order = capture && order ? g_memdup2(order, capture->tracks->len * sizeof *order) : NULL;
    self->call = RL_NO_CALL;
    self->frame = RL_NONE;
    rebuild(self, RL_NO_CALL);
    rl_defer((GDestroyNotify)rl_capture_unref, old.capture);
    rl_defer((GDestroyNotify)rl_frames_unref, old.frames);
}

void rl_call_tree_set_order(RlCallTree *self, const guint32 *order)
{
    const gsize size = self->order ? self->source.set.capture->tracks->len * sizeof *order : 0;
    if (size == 0 || memcmp(self->order, order, size) == 0)
        return;
    memcpy(self->order, order, size);
    rebuild_and_select(self);
}

void rl_call_tree_mark_frames(RlCallTree *self, GArray *frames)
{
    g_clear_pointer(&self->source.marked, g_array_unref);
    self->source.marked = frames ? g_array_ref(frames) : NULL;
    rl_call_columns_refresh(self->columns, RL_CALL_COLUMN_FUNCTION);
}

void rl_call_tree_set_time_style(RlCallTree *self, RlTimeStyle style)
{
    self->source.time = style;
    rl_call_columns_refresh(self->columns, RL_CALL_COLUMN_TIMESTAMP);
}

void rl_call_tree_set_self_times(RlCallTree *self, RlSelfTimeFunc function, gpointer data)
{
    self->source.self_time = function;
    self->source.self_time_data = data;
    rl_call_tree_refresh_self_times(self);
}

void rl_call_tree_refresh_self_times(RlCallTree *self)
{
    rl_call_columns_refresh(self->columns, RL_CALL_COLUMN_SELF);
}

gboolean rl_call_tree_is_busy(RlCallTree *self)
{
    return self->attaching.source || self->expanding.source;
}

static void on_selection_changed(RlCallTree *self)
{
    g_autoptr(RlCallRow) row = self->quiet ? NULL : selected_row(self);
    if (!row)
        return;
    remember(self, &row->entry);
    self->telling = TRUE;
    if (rl_call_entry_is_interval(&row->entry)) {
        const RlRange range = rl_call_entry_range(&self->source.set, &row->entry);
        g_signal_emit_by_name(self, "range-selected", &range);
    } else {
        g_signal_emit_by_name(self, "call-selected", &row->entry.first);
    }
    self->telling = FALSE;
}

static void on_activate(RlCallTree *self, guint position)
{
    g_autoptr(GtkTreeListRow) node = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
    if (!node)
        return;
    g_autoptr(RlCallRow) row = gtk_tree_list_row_get_item(node);
    const RlRange range = rl_call_entry_range(&self->source.set, &row->entry);
    gtk_tree_list_row_set_expanded(node, TRUE);
    g_signal_emit_by_name(self, "range-activated", &range);
}

static void on_show_all(RlCallTree *self)
{
    rebuild(self, RL_NO_CALL);
}

/* Asks for the context menu at a point in the column view. */
static void request_menu(RlCallTree *self, double x, double y)
{
    gtk_widget_translate_coordinates(GTK_WIDGET(self->view), GTK_WIDGET(self), x, y, &x, &y);
    g_signal_emit_by_name(self, "menu-requested", x, y);
}

static void on_secondary(RlCallTree *self, int presses, double x, double y)
{
    const guint position = rl_call_columns_position_at(self->columns, y);
    if (position != GTK_INVALID_LIST_POSITION &&
        !gtk_selection_model_is_selected(self->selection, position))
        gtk_selection_model_select_item(self->selection, position, TRUE);
    request_menu(self, x, y);
}

static void show_menu(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlCallTree *self = RL_CALL_TREE(widget);
    graphene_rect_t row;
    if (rl_call_columns_locate(self->columns, first_selected(self), &row))
        request_menu(self, row.origin.x, row.origin.y + row.size.height);
    else
        request_menu(self, 0, 0);
}

/* FALSE at the end of the subtree, or if the user has closed it meanwhile. */
static gboolean expand_next(RlCallTree *self)
{
    g_autoptr(GtkTreeListRow) last = g_steal_pointer(&self->expanding.last);
    g_autoptr(RlCallRow) still_there = gtk_tree_list_row_get_item(last);
    GtkTreeListRow *node =
        still_there
            ? gtk_tree_list_model_get_row(self->tree, gtk_tree_list_row_get_position(last) + 1)
            : NULL;
    self->expanding.last = node;
    if (!node || gtk_tree_list_row_get_depth(node) <= self->expanding.depth)
        return FALSE;
    if (g_list_model_get_n_items(G_LIST_MODEL(self->tree)) > self->expanding.limit) {
        g_signal_emit_by_name(self, "message",
                              _("The rest of this subtree is too large to expand at once."));
        return FALSE;
    }
    if (gtk_tree_list_row_get_depth(node) < 2 * MAX_DEPTH)
        gtk_tree_list_row_set_expanded(node, TRUE);
    return TRUE;
}

/* Works for a moment at a time, so that the window stays alive. */
static gboolean expand_some(gpointer data)
{
    for (const gint64 until = g_get_monotonic_time() + EXPANDING_US;
         g_get_monotonic_time() < until;) {
        if (!expand_next(data)) {
            stop_expanding(data);
            return G_SOURCE_REMOVE;
        }
    }
    return G_SOURCE_CONTINUE;
}

static void expand(GtkWidget *widget, const char *action, GVariant *how)
{
    RlCallTree *self = RL_CALL_TREE(widget);
    const int amount = g_variant_get_int32(how);
    attach_tree_now(self);
    stop_expanding(self);
    g_autoptr(GtkTreeListRow) node =
        g_list_model_get_item(G_LIST_MODEL(self->selection), first_selected(self));
    if (!node)
        return;
    gtk_tree_list_row_set_expanded(node, amount > 0);
    if (amount > 1) {
        self->expanding.last = g_object_ref(node);
        self->expanding.depth = gtk_tree_list_row_get_depth(node);
        self->expanding.limit =
            g_list_model_get_n_items(G_LIST_MODEL(self->tree)) + MAX_EXPANDED_ROWS;
        self->expanding.source = g_idle_add(expand_some, self);
    }
}

/* Whether the row at `next` lies inside the one at `position`. */
static gboolean holds(RlCallTree *self, guint position, guint next)
{
    g_autoptr(GtkTreeListRow) node = g_list_model_get_item(G_LIST_MODEL(self->selection), next);
    while (node) {
        if (gtk_tree_list_row_get_position(node) == position)
            return TRUE;
        g_autoptr(GtkTreeListRow) inner = node;
        node = gtk_tree_list_row_get_parent(inner);
    }
    return FALSE;
}

static void copy_rows(GtkWidget *widget, const char *action, GVariant *unused)
{
    RlCallTree *self = RL_CALL_TREE(widget);
    attach_tree_now(self);
    const RlCallSource *source = &self->source;
    const RlListingStyle style = {.time = source->time, .tree = !source->set.flat};
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
    g_autoptr(GString) text = g_string_new(NULL);
    const guint n_selected = (guint)gtk_bitset_get_size(selected);
    guint count = 0;
    for (guint i = 0; i < n_selected && count < MAX_COPIED_ROWS; i++) {
        const guint position = gtk_bitset_get_nth(selected, i);
        g_autoptr(RlCallRow) row = row_at(self, position);
        const RlCallEntry *entry = &row->entry;
        /* A fold, a group or a frame stands for its calls only while none of them is copied. */
        if (!rl_call_exists(entry->first) ||
            (entry->kind != RL_ROW_CALL && entry->kind != RL_ROW_TRACK && i + 1 < n_selected &&
             holds(self, position, gtk_bitset_get_nth(selected, i + 1))))
            continue;
        count++;
        g_autofree char *label =
            entry->kind == RL_ROW_CALL ? NULL : rl_call_entry_label(&source->set, entry);
        rl_listing_append_line(text, source->set.capture, entry->first, label, &style);
    }
    g_autofree char *message = g_strdup_printf(ngettext("Copied %s row.", "Copied %s rows.", count),
                                               rl_count_text(count).text);
    if (count > 0)
        gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text->str);
    g_signal_emit_by_name(self, "message", message);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    RlCallTree *self = RL_CALL_TREE(object);
    gboolean *flag = id == PROP_FLAT ? &self->source.set.flat : &self->source.set.fold;
    if (*flag == g_value_get_boolean(value))
        return;
    *flag = g_value_get_boolean(value);
    rebuild_and_select(self);
    /* In a tree, the indent shows the rank. */
    rl_call_columns_show(self->columns, RL_CALL_COLUMN_RANK, self->source.set.flat);
}

static void dispose(GObject *object)
{
    RlCallTree *self = RL_CALL_TREE(object);
    if (self->columns)
        rl_call_tree_set_capture(self, NULL, NULL, NULL);
    g_clear_pointer(&self->columns, rl_call_columns_free);
    g_clear_pointer(&self->source.marked, g_array_unref);
    gtk_widget_dispose_template(GTK_WIDGET(self), RL_TYPE_CALL_TREE);
    G_OBJECT_CLASS(rl_call_tree_parent_class)->dispose(object);
}

static void add_signal(const char *name, guint n_parameters, GType type)
{
    g_signal_newv(name, RL_TYPE_CALL_TREE, G_SIGNAL_RUN_LAST, NULL, NULL, NULL, NULL, G_TYPE_NONE,
                  n_parameters, (GType[]){type, type});
}

static void rl_call_tree_class_init(RlCallTreeClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->set_property = set_property;
    object_class->dispose = dispose;
    g_object_class_install_property(
        object_class, PROP_FLAT, g_param_spec_boolean("flat", NULL, NULL, FALSE, G_PARAM_WRITABLE));
    g_object_class_install_property(
        object_class, PROP_FOLD, g_param_spec_boolean("fold", NULL, NULL, FALSE, G_PARAM_WRITABLE));
    add_signal("call-selected", 1, G_TYPE_POINTER);
    add_signal("range-selected", 1, G_TYPE_POINTER);
    add_signal("range-activated", 1, G_TYPE_POINTER);
    add_signal("menu-requested", 2, G_TYPE_DOUBLE);
    add_signal("message", 1, G_TYPE_STRING);
    gtk_widget_class_install_action(widget_class, "tree.expand", "i", expand);
    gtk_widget_class_install_action(widget_class, "tree.copy", NULL, copy_rows);
    gtk_widget_class_install_action(widget_class, "tree.menu", NULL, show_menu);
    gtk_widget_class_set_template_from_resource(widget_class, RL_RESOURCES "call-tree.ui");
    gtk_widget_class_bind_template_child(widget_class, RlCallTree, root_bar);
    gtk_widget_class_bind_template_child(widget_class, RlCallTree, root_label);
    gtk_widget_class_bind_template_child(widget_class, RlCallTree, view);
    gtk_widget_class_bind_template_child(widget_class, RlCallTree, selection);
    gtk_widget_class_bind_template_callback(widget_class, on_selection_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
    gtk_widget_class_bind_template_callback(widget_class, on_secondary);
    gtk_widget_class_bind_template_callback(widget_class, on_show_all);
}

static void rl_call_tree_init(RlCallTree *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->root = self->call = RL_NO_CALL;
    self->frame = RL_NONE;
    self->columns = rl_call_columns_new(self->view, &self->source);
    rl_call_columns_show(self->columns, RL_CALL_COLUMN_RANK, FALSE);
}
