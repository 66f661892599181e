/* The table of keys, and the controller and the help that are made from it. */
#include "shortcuts.h"

#include <glib/gi18n-lib.h>

#include "widgets.h"

/* With no action, a line of the list only; with no keys either, a heading. With no title, unlisted.
 */
typedef struct {
    const char *title, *keys, *action;
    RlKeyScope scope;
} Shortcut;

static const Shortcut shortcuts[] = {
    {N_("Moving"), NULL, NULL, 0},
    {N_("Zoom in (or the wheel, or pinch)"), "w plus", "view.zoom(1)", 0},
    {N_("Zoom out"), "s minus", "view.zoom(-1)", 0},
    {NULL, "equal KP_Add", "view.zoom(1)", 0},
    {NULL, "KP_Subtract", "view.zoom(-1)", 0},
    {N_("Pan left (or drag, or Shift+wheel)"), "a", "view.pan(-1)", 0},
    {N_("Pan right"), "d", "view.pan(1)", 0},
    {N_("Scroll the ranks up"), "Page_Up", "view.scroll(-1)", 0},
    {N_("Scroll the ranks down"), "Page_Down", "view.scroll(1)", 0},
    {N_("Fit the selection (or double-click)"), "f", "view.fit", 0},
    {N_("Fit everything"), "0", "view.fit-all", 0},
    {N_("Back (or the mouse’s button)"), "<Alt>Left", "view.back", RL_KEYS_ANYWHERE},
    {N_("Forward"), "<Alt>Right", "view.forward", RL_KEYS_ANYWHERE},
    {NULL, "Back", "view.back", RL_KEYS_ANYWHERE},
    {NULL, "Forward", "view.forward", RL_KEYS_ANYWHERE},
    {N_("Spread"), "1", "view.axis::spread", 0},
    {N_("Time"), "2", "view.axis::time", 0},
    {N_("Order"), "3", "view.axis::order", 0},
    {N_("Previous frame"), "bracketleft", "view.step-frame(-1)", 0},
    {N_("Next frame"), "bracketright", "view.step-frame(1)", 0},
    {N_("Previous slow frame"), "braceleft", "view.step-slow-frame(-1)", 0},
    {N_("Next slow frame"), "braceright", "view.step-slow-frame(1)", 0},

    {N_("Selecting"), NULL, NULL, 0},
    {N_("Go to the timeline"), "F6", "view.focus-timeline", RL_KEYS_ANYWHERE},
    {N_("Go to the findings"), "<Alt>0", "view.findings", 0},
    {N_("Parent"), "Up", "view.move::parent", RL_KEYS_TIMELINE},
    {N_("First child"), "Down", "view.move::child", RL_KEYS_TIMELINE},
    {N_("Previous sibling"), "Left", "view.move::previous", RL_KEYS_TIMELINE},
    {N_("Next sibling"), "Right", "view.move::next", RL_KEYS_TIMELINE},
    {N_("Previous track"), "<Control>Up", "view.step-track(-1)", RL_KEYS_TIMELINE},
    {N_("Next track"), "<Control>Down", "view.step-track(1)", RL_KEYS_TIMELINE},
    {N_("Collapse or expand the track"), "c", "view.toggle-track", 0},
    {N_("Menu for the track"), "t", "timeline.track-menu", RL_KEYS_TIMELINE},
    {N_("Filter tracks"), "<Shift>t", "timeline.filter", RL_KEYS_TIMELINE},
    {N_("Previous call of this function"), "comma", "view.step-same(-1)", 0},
    {N_("Next call of this function"), "period", "view.step-same(1)", 0},
    {N_("Select the call or the view as a range (or Shift+drag)"), "r", "view.select-range", 0},
    {N_("Clear the range, the search, the call"), "Escape", "view.deselect", 0},
    {N_("Search"), "<Control>f", "view.search", 0},
    {N_("Next match"), "Return F3", "view.step-match(1)", 0},
    {N_("Previous match"), "<Shift>Return <Shift>F3", "view.step-match(-1)", 0},
    {NULL, "<Shift>Return", "view.step-match(-1)", RL_KEYS_SEARCH},
    {N_("Hide this function"), "h", "view.use-selected::hide", 0},
    {N_("Show all that is hidden"), "<Shift>h", "view.show-all", 0},
    {N_("Note on the selection"), "m", "view.note", 0},
    {N_("Previous note"), "<Shift>n", "view.step-note(-1)", 0},
    {N_("Next note"), "n", "view.step-note(1)", 0},
    {N_("Delete the note"), "Delete", "view.delete-note", 0},
    {N_("Undo the deletion"), "<Control>z", "view.restore-note", 0},
    {N_("Menu for the selection"), "<Shift>F10 Menu", "timeline.menu", RL_KEYS_TIMELINE},

    {N_("Findings"), NULL, NULL, 0},
    {N_("Previous occurrence"), "Left", "finding.step(-1)", RL_KEYS_FINDING},
    {N_("Next occurrence"), "Right", "finding.step(1)", RL_KEYS_FINDING},
    {N_("Copy the finding as text"), "<Control>c", "finding.copy-text", RL_KEYS_FINDING},

    {N_("Call tree"), NULL, NULL, 0},
    {N_("Expand"), "Right", "tree.expand(1)", RL_KEYS_TREE},
    {N_("Expand the whole subtree"), "<Shift>Right asterisk", "tree.expand(2)", RL_KEYS_TREE},
    {N_("Collapse the whole subtree"), "Left", "tree.expand(0)", RL_KEYS_TREE},
    {N_("Copy the rows as listing text"), "<Control>c", "tree.copy", RL_KEYS_TREE},
    {NULL, "<Shift>F10 Menu", "tree.menu", RL_KEYS_TREE},

    {N_("Flame graph"), NULL, NULL, 0},
    {N_("Caller"), "Up", "flame.move::parent", RL_KEYS_FLAME},
    {N_("Widest callee"), "Down", "flame.move::child", RL_KEYS_FLAME},
    {N_("Box to the left"), "Left", "flame.move::previous", RL_KEYS_FLAME},
    {N_("Box to the right"), "Right", "flame.move::next", RL_KEYS_FLAME},
    {N_("Zoom to the box"), "Return", "view.fit", RL_KEYS_FLAME},
    {NULL, "KP_Enter", "view.fit", RL_KEYS_FLAME},
    {N_("Show the whole graph"), "BackSpace Home", "view.fit-all", RL_KEYS_FLAME},
    {N_("Go to its calls"), "space", "flame.go", RL_KEYS_FLAME},

    {N_("Outline"), NULL, NULL, 0},
    {N_("Previous row"), "Up", "outline.step(-1)", RL_KEYS_OUTLINE},
    {N_("Next row"), "Down", "outline.step(1)", RL_KEYS_OUTLINE},
    {NULL, "Home", "outline.step(-2147483647)", RL_KEYS_OUTLINE},
    {NULL, "End", "outline.step(2147483647)", RL_KEYS_OUTLINE},
    {NULL, "Page_Up", "outline.page(-1)", RL_KEYS_OUTLINE},
    {NULL, "Page_Down", "outline.page(1)", RL_KEYS_OUTLINE},
    {N_("Open the row"), "Right", "outline.open(true)", RL_KEYS_OUTLINE},
    {N_("Close the row"), "Left", "outline.open(false)", RL_KEYS_OUTLINE},
    {N_("Zoom to its longest call (or double-click)"), "Return", "outline.activate",
     RL_KEYS_OUTLINE},
    {NULL, "KP_Enter", "outline.activate", RL_KEYS_OUTLINE},
    {N_("Copy the outline as text"), "<Control>c", "outline.copy", RL_KEYS_OUTLINE},

    {N_("Files and pictures"), NULL, NULL, 0},
    {N_("Open"), "<Control>o", "win.open", 0},
    {N_("Open a listing from the clipboard"), "<Control>v", "win.paste", 0},
    {N_("Reload"), "F5", "win.reload", 0},
    {N_("Copy the picture"), "<Control><Shift>c", "view.copy-picture", 0},
    {N_("Export a picture"), "<Control>e", "view.export-picture", 0},
    {N_("Copy as command"), "<Control><Shift>l", "view.copy-command", 0},
    {N_("Switch the lower page"), "<Alt>1...7", NULL, 0},
    {NULL, "<Alt>1", "win.page(0)", 0},
    {NULL, "<Alt>2", "win.page(1)", 0},
    {NULL, "<Alt>3", "win.page(2)", 0},
    {NULL, "<Alt>4", "win.page(3)", 0},
    {NULL, "<Alt>5", "win.page(4)", 0},
    {NULL, "<Alt>6", "win.page(5)", 0},
    {NULL, "<Alt>7", "win.page(6)", 0},
    {N_("Fold or unfold the side pane"), "F9", "win.side-pane", 0},
    {N_("Fold or unfold the lower pane"), "<Control>F9", "win.lower-pane", 0},
    {N_("Keyboard shortcuts"), "<Control>question F1", "win.shortcuts", 0},
    {N_("Close the window"), "<Control>w", "window.close", 0},
    {N_("Quit"), "<Control>q", "app.quit", 0},
};

static gboolean activate(GtkWidget *widget, GVariant *unused, gpointer data)
{
    return rl_activate_detailed(widget, ((const Shortcut *)data)->action);
}

/* What the same key gives on a Russian layout, or 0. */
static guint on_russian_layout(guint key, GdkModifierType *modifiers)
{
    static const char latin[] = "qwertyuiop[]asdfghjklzxcvbnm,.{}";
    static const char cyrillic[] = "йцукенгшщзхъфывапролдячсмитьбюхъ";
    const char *at = key < 0x80 ? strchr(latin, (int)key) : NULL;
    if (key == '{' || key == '}')
        *modifiers |= GDK_SHIFT_MASK;
    return at ? gdk_unicode_to_keyval(
                    g_utf8_get_char(g_utf8_offset_to_pointer(cyrillic, at - latin)))
              : 0;
}

static void bind(GtkShortcutController *controller, const Shortcut *shortcut, guint key,
                 GdkModifierType modifiers)
{
    if (key)
        gtk_shortcut_controller_add_shortcut(
            controller,
            gtk_shortcut_new(gtk_keyval_trigger_new(key, modifiers),
                             gtk_callback_action_new(activate, (gpointer)shortcut, NULL)));
}

void rl_shortcuts_attach(GtkWidget *widget, RlKeyScope scope)
{
    GtkShortcutController *controller = rl_add_controller(widget, gtk_shortcut_controller_new());
    /* The window's keys come last, so that typing in an entry is only typing. */
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(controller),
                                               scope == RL_KEYS_WINDOW ? GTK_PHASE_BUBBLE
                                                                       : GTK_PHASE_CAPTURE);
    for (const Shortcut *shortcut = shortcuts; shortcut < shortcuts + G_N_ELEMENTS(shortcuts);
         shortcut++) {
        g_auto(GStrv) keys = shortcut->action && shortcut->scope == scope
                                 ? g_strsplit(shortcut->keys, " ", -1)
                                 : NULL;
        for (char **text = keys; text && *text; text++) {
            guint key;
            GdkModifierType modifiers;
            gtk_accelerator_parse(*text, &key, &modifiers);
            bind(controller, shortcut, key, modifiers);
            const guint russian = on_russian_layout(key, &modifiers);
            bind(controller, shortcut, russian, modifiers);
        }
    }
}

void rl_shortcuts_show(GtkWindow *parent)
{
    g_autoptr(GtkBuilder) builder = rl_load_ui("shortcuts");
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "root"));
    GtkGrid *grid = GTK_GRID(gtk_builder_get_object(builder, "grid"));
    int row = 0;
    for (const Shortcut *shortcut = shortcuts; shortcut < shortcuts + G_N_ELEMENTS(shortcuts);
         shortcut++) {
        if (!shortcut->title)
            continue;
        GtkWidget *title =
            g_object_new(GTK_TYPE_LABEL, "label", _(shortcut->title), "xalign", 0.0, "wrap", TRUE,
                         "hexpand", TRUE, "margin-top", shortcut->keys || row == 0 ? 0 : 14, NULL);
        gtk_grid_attach(grid, title, 0, row, 1, 1);
        if (shortcut->keys)
            gtk_grid_attach(grid, gtk_shortcut_label_new(shortcut->keys), 1, row, 1, 1);
        else
            gtk_widget_add_css_class(title, "heading");
        row++;
    }
    gtk_window_set_transient_for(window, parent);
    rl_close_on_escape(window);
    gtk_window_present(window);
}
