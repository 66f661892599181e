/* The call tree. */
#include <rankline/formats/write.h>

#include "call-list.h"
#include "list.h"
#include "panel.h"
#include "shortcuts.h"

/* Each level of indent is a widget, so a deeper call is shown from one of its callers. */
#define MAX_DEPTH 24U
#define MAX_EXPANDED_ROWS 20000U
#define MAX_COPIED_ROWS 20000U
#define EXPANDING_US 10000

enum {
    TIMESTAMP,
    FUNCTION,
    DURATION,
    SELF,
    RANK
};

static const struct {
    const char *title;
    int characters;
} columns[] = {[TIMESTAMP] = {N_("Timestamp"), 14},
               [FUNCTION] = {N_("Function"), 20},
               [DURATION] = {N_("Duration"), 10},
               [SELF] = {N_("Self"), 10},
               [RANK] = {N_("Rank"), 4}};

typedef struct {
    RlPanel panel;
    GtkColumnView *view;
    RlList *list;
    GtkTreeListModel *tree;
    RlCallList *top; /* borrowed from the tree */
    RlCallRef root;
    gboolean flat, fold, syncing;

    struct {
        guint source, position, depth, limit;
    } expanding;
} Calls;

static RlShortText figure(Calls *self, guint column, const RlCallRow *row)
{
    const RlScene *scene = self->panel.state->scene;
    const RlCallRef call = rl_call_list_first_call(self->top, row);
    if (column == TIMESTAMP)
        return rl_timestamp_text(rl_timestamp_of_call(scene->capture, call, scene->time.since),
                                 scene->time.units);
    if (row->kind == RL_ROW_CALL)
        return column == DURATION ? rl_call_duration_text(scene->capture, call)
               : column == SELF   ? rl_state_self_time(self->panel.state, call)
                                  : rl_count_text(call.rank);
    return column == DURATION && !self->flat
               ? rl_measured_text(scene->capture->facts,
                                  rl_siblings_span(scene->capture, row->calls))
               : (RlShortText){""};
}

static void fill_cell(gpointer owner, guint column, guint position, GtkInscription *cell)
{
    Calls *self = owner;
    g_autoptr(GtkTreeListRow) node =
        self->tree ? gtk_tree_list_model_get_row(self->tree, position) : NULL;
    g_autoptr(RlCallRow) row = node ? gtk_tree_list_row_get_item(node) : NULL;
    g_autofree char *text = !row                 ? NULL
                            : column == FUNCTION ? rl_call_list_label(self->top, row)
                                                 : g_strdup(figure(self, column, row).text);
    rl_cell_set(cell, text,
                MAX(columns[column].characters,
                    text && column != FUNCTION ? (int)g_utf8_strlen(text, -1) : 0),
                0);
    if (column == FUNCTION)
        gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_widget_get_parent(GTK_WIDGET(cell))),
                                       node);
}

static GListModel *open_row(gpointer row, gpointer top)
{
    return G_LIST_MODEL(rl_call_list_open(top, row));
}

static void set_tree(Calls *self, RlCallList *top)
{
    g_clear_handle_id(&self->expanding.source, g_source_remove);
    if (self->tree)
        g_signal_handlers_disconnect_by_data(self->tree, self->list);
    g_clear_object(&self->tree);
    self->top = top;
    if (top) {
        self->tree = gtk_tree_list_model_new(G_LIST_MODEL(top), FALSE, FALSE, open_row,
                                             g_object_ref(top), g_object_unref);
        g_signal_connect_swapped(self->tree, "items-changed", G_CALLBACK(rl_list_splice),
                                 self->list);
    }
    rl_list_reset(self->list, top ? g_list_model_get_n_items(G_LIST_MODEL(self->tree)) : 0);
}

static void rebuild(Calls *self, RlCallRef root)
{
    RlCapture *capture = self->panel.state->scene->capture;
    self->root = root;
    set_tree(self, rl_call_list_new(capture, root, self->flat, self->fold));
    gtk_widget_set_visible(rl_panel_get(&self->panel, "root_bar"), rl_call_exists(root));
    g_autofree char *text = rl_call_exists(root)
                                ? g_strdup_printf(_("Showing the calls inside %s, at rank %u"),
                                                  rl_call_name(capture, root), root.rank)
                                : NULL;
    gtk_label_set_text(rl_panel_get(&self->panel, "root_label"), text);
}

static void choose_root(Calls *self, RlCallRef call)
{
    const RlCapture *capture = self->panel.state->scene->capture;
    const guint32 top = rl_call_exists(self->root) ? self->root.rank : 0;
    const gboolean inside =
        call.rank >= top &&
        (top == 0 || rl_call_equal(rl_call_ancestor(capture, call, top), self->root));
    if (!self->flat && (!inside || call.rank - top > MAX_DEPTH))
        rebuild(self, call.rank > MAX_DEPTH
                          ? rl_call_ancestor(capture, call, call.rank - MAX_DEPTH / 2)
                          : RL_NO_CALL);
}

static void reveal(Calls *self, RlCallRef call)
{
    choose_root(self, call);
    g_autoptr(GtkTreeListRow) node =
        gtk_tree_list_model_get_child_row(self->tree, rl_call_list_find(self->top, call));
    for (;;) {
        g_autoptr(RlCallRow) row = gtk_tree_list_row_get_item(node);
        if (row->kind == RL_ROW_CALL && rl_call_equal(row->calls.first, call))
            break;
        g_autoptr(GtkTreeListRow) parent = node;
        gtk_tree_list_row_set_expanded(parent, TRUE);
        node = gtk_tree_list_row_get_child_row(
            parent, rl_call_list_find(RL_CALL_LIST(gtk_tree_list_row_get_children(parent)), call));
    }
    rl_list_select(self->list, gtk_tree_list_row_get_position(node));
}

/* The caller unrefs it. */
static RlCallRow *row_at(const Calls *self, guint position)
{
    g_autoptr(GtkTreeListRow) node =
        self->tree ? gtk_tree_list_model_get_row(self->tree, position) : NULL;
    return node ? gtk_tree_list_row_get_item(node) : NULL;
}

static void on_selection_changed(Calls *self)
{
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->list->selection);
    g_autoptr(RlCallRow) row = !self->list->quiet && gtk_bitset_get_size(selected) == 1
                                   ? row_at(self, rl_list_selected(self->list))
                                   : NULL;
    if (!row)
        return;
    self->syncing = TRUE;
    rl_state_select(self->panel.state, rl_call_list_first_call(self->top, row), TRUE);
    self->syncing = FALSE;
}

static void on_activate(Calls *self, guint position)
{
    const RlCapture *capture = self->panel.state->scene->capture;
    g_autoptr(GtkTreeListRow) node = gtk_tree_list_model_get_row(self->tree, position);
    g_autoptr(RlCallRow) row = row_at(self, position);
    if (!row)
        return;
    RlRange range = rl_range_of_call(capture, rl_call_list_first_call(self->top, row));
    if (!self->flat)
        range.to =
            rl_mark_after(capture, range.from.track,
                          rl_capture_call(capture, row->calls.first)[row->calls.count - 1].leave);
    gtk_tree_list_row_set_expanded(node, TRUE);
    rl_state_fit(self->panel.state, &range);
}

static void on_secondary(Calls *self, int presses, double x, double y)
{
    GtkSelectionModel *selection = self->list->selection;
    const guint position = rl_list_position_at(self->list, x, y);
    if (position != GTK_INVALID_LIST_POSITION &&
        !gtk_selection_model_is_selected(selection, position))
        gtk_selection_model_select_item(selection, position, TRUE);
    rl_show_menu(GTK_WIDGET(self->view), "row", x, y);
}

/* Works for a moment at a time, so that the window stays alive. */
static gboolean expand_some(gpointer data)
{
    Calls *self = data;
    for (const gint64 until = g_get_monotonic_time() + EXPANDING_US;
         g_get_monotonic_time() < until;) {
        g_autoptr(GtkTreeListRow) node =
            gtk_tree_list_model_get_row(self->tree, self->expanding.position++);
        const gboolean finished =
            !node || gtk_tree_list_row_get_depth(node) <= self->expanding.depth;
        if (finished ||
            g_list_model_get_n_items(G_LIST_MODEL(self->tree)) > self->expanding.limit) {
            if (!finished)
                rl_state_say(self->panel.state,
                             _("The rest of this subtree is too large to expand at once."));
            self->expanding.source = 0;
            return G_SOURCE_REMOVE;
        }
        if (gtk_tree_list_row_get_depth(node) < 2 * MAX_DEPTH)
            gtk_tree_list_row_set_expanded(node, TRUE);
    }
    return G_SOURCE_CONTINUE;
}

static void expand(GSimpleAction *action, GVariant *how, gpointer data)
{
    Calls *self = data;
    const int amount = g_variant_get_int32(how);
    g_autoptr(GtkTreeListRow) node =
        self->tree ? gtk_tree_list_model_get_row(self->tree, rl_list_selected(self->list)) : NULL;
    g_clear_handle_id(&self->expanding.source, g_source_remove);
    if (!node)
        return;
    gtk_tree_list_row_set_expanded(node, amount > 0);
    if (amount > 1) {
        self->expanding.position = gtk_tree_list_row_get_position(node) + 1;
        self->expanding.depth = gtk_tree_list_row_get_depth(node);
        self->expanding.limit =
            g_list_model_get_n_items(G_LIST_MODEL(self->tree)) + MAX_EXPANDED_ROWS;
        self->expanding.source = g_idle_add(expand_some, self);
    }
}

static void copy_rows(GSimpleAction *action, GVariant *unused, gpointer data)
{
    const Calls *self = data;
    const RlScene *scene = self->panel.state->scene;
    const RlListingStyle style = {.time = scene->time, .tree = !self->flat};
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->list->selection);
    g_autoptr(GString) text = g_string_new(NULL);
    const guint count = (guint)MIN(gtk_bitset_get_size(selected), MAX_COPIED_ROWS);
    for (guint i = 0; i < count; i++) {
        g_autoptr(RlCallRow) row = row_at(self, gtk_bitset_get_nth(selected, i));
        if (!row)
            break;
        g_autofree char *label =
            row->kind == RL_ROW_CALL ? NULL : rl_call_list_label(self->top, row);
        rl_listing_append_line(text, scene->capture, rl_call_list_first_call(self->top, row), label,
                               &style);
    }
    g_autofree char *message = g_strdup_printf(ngettext("Copied %s row.", "Copied %s rows.", count),
                                               rl_count_text(count).text);
    if (count > 0)
        gdk_clipboard_set_text(gtk_widget_get_clipboard(self->panel.root), text->str);
    rl_state_say(self->panel.state, message);
}

static void show_menu(GSimpleAction *action, GVariant *unused, gpointer data)
{
    rl_show_menu(GTK_WIDGET(((Calls *)data)->view), "row", 0, 0);
}

static void on_show_all(Calls *self)
{
    rebuild(self, RL_NO_CALL);
}

static void update(gpointer data, guint changes)
{
    Calls *self = data;
    const RlState *state = self->panel.state;
    const gboolean flat = g_settings_get_boolean(state->settings, "flat"),
                   fold = g_settings_get_boolean(state->settings, "fold");
    const gboolean renewed = !self->top || flat != self->flat || fold != self->fold;
    if (self->syncing)
        return;
    self->flat = flat;
    self->fold = fold;
    if (renewed)
        rebuild(self, RL_NO_CALL);
    else if (changes & (RL_CHANGED_SETTINGS | RL_CHANGED_SELF_TIMES))
        rl_list_splice(self->list, 0, 0, 0);
    if (rl_call_exists(state->scene->selected) && (renewed || changes & RL_CHANGED_CALL))
        reveal(self, state->scene->selected);
    else if (changes & RL_CHANGED_CALL)
        rl_list_select(self->list, GTK_INVALID_LIST_POSITION);
}

static void forget(gpointer data)
{
    Calls *self = data;

    set_tree(self, NULL);
}

void rl_calls_panel_new(RlState *state, GtkBox *box)
{
    static const RlPanelType type = {
        "calls", sizeof(Calls), RL_CHANGED_CALL | RL_CHANGED_SETTINGS | RL_CHANGED_SELF_TIMES,
        FALSE,   update,        forget};
    static const GActionEntry actions[] = {RL_ACTION("expand", expand, "i"),
                                           RL_ACTION("copy-rows", copy_rows, NULL),
                                           RL_ACTION("row-menu", show_menu, NULL)};
    Calls *self = rl_panel_new(&type, state, box);
    self->view = rl_panel_get(&self->panel, "view");
    self->list = rl_list_attach(self->view, TRUE, fill_cell, self);
    g_signal_connect_object(state, "closing", G_CALLBACK(rl_list_stop), self->list,
                            G_CONNECT_SWAPPED);
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
        rl_list_add_column(self->list, &(RlListColumn){_(columns[i].title), i == FUNCTION,
                                                       i == FUNCTION, FALSE, i});

    GtkGestureSingle *secondary = rl_add_controller(self->view, gtk_gesture_click_new());
    gtk_gesture_single_set_button(secondary, GDK_BUTTON_SECONDARY);
    RL_CONNECT(self, secondary, "pressed", on_secondary);
    RL_CONNECT(self, self->list->selection, "selection-changed", on_selection_changed);
    RL_CONNECT(self, self->view, "activate", on_activate);
    RL_CONNECT(self, rl_panel_get(&self->panel, "show_all"), "clicked", on_show_all);
    g_action_map_add_action_entries(G_ACTION_MAP(state->actions), actions, G_N_ELEMENTS(actions),
                                    self);
    rl_shortcuts_attach(GTK_WIDGET(self->view), RL_KEYS_TREE);
    rl_panel_start(&self->panel);
}
