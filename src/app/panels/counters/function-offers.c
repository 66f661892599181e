/* Offers the capture's functions to the counter that is being edited. */
#include "function-offers.h"

#include <rankline/analysis/counters.h>

#include "app/widgets/widgets.h"

/* Rows are widgets, made again at each search. A search finds the others. */
#define MAX_OFFERS 60U
#define SPACING 12

enum {
    ADDS,
    SUBTRACTS,
    N_SIGNS
};

/* What one button does. */
typedef struct {
    RlOffers *offers;
    guint32 function;
    guint sign;
} Choice;

guint8 *rl_offers_match(const RlOffers *self, const char *text)
{
    g_auto(GStrv) patterns = rl_counter_patterns_split(text);
    return rl_names_match(self->names, (const char *const *)patterns, RL_MATCH_WHOLE);
}

static void on_clicked(GtkToggleButton *button, const Choice *choice)
{
    RlOffers *self = choice->offers;
    const gboolean chosen = gtk_toggle_button_get_active(button);
    g_autofree char *pattern = rl_counter_pattern(rl_names_get(self->names, choice->function));
    self->toggling = TRUE;
    /* A function that both added and subtracted would count nothing. */
    for (guint sign = 0; sign < N_SIGNS; sign++) {
        const char *old = gtk_editable_get_text(self->fields[sign]);
        g_auto(GStrv) patterns = rl_counter_patterns_split(old);
        const gboolean wanted = chosen && sign == choice->sign;
        g_autofree char *text = rl_counter_patterns_toggle(old, pattern, wanted);
        if (wanted != g_strv_contains((const char *const *)patterns, pattern))
            gtk_editable_set_text(self->fields[sign], text);
    }
    self->toggling = FALSE;
}

static void free_choice(gpointer choice, GClosure *closure)
{
    g_free(choice);
}

static GtkWidget *new_button(RlOffers *self, guint32 function, guint sign)
{
    GtkWidget *button = gtk_toggle_button_new_with_label(sign == ADDS ? _("Adds") : _("Subtracts"));
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   rl_names_get(self->names, function), -1);
    g_signal_connect_data(button, "clicked", G_CALLBACK(on_clicked),
                          g_memdup2(&(Choice){self, function, sign}, sizeof(Choice)), free_choice,
                          G_CONNECT_AFTER);
    return button;
}

static GtkWidget *new_row(RlOffers *self, guint32 function)
{
    const char *name = rl_names_get(self->names, function);
    const gint64 calls = self->totals[function].calls;
    const RlShortText count =
        rl_short_text(ngettext("%s call", "%s calls", (gulong)calls), rl_count_text(calls).text);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, SPACING));
    GtkBox *buttons = g_object_new(GTK_TYPE_BOX, "css-classes",
                                   (const char *[]){"linked", "horizontal", NULL}, NULL);
    gtk_box_append(box, g_object_new(GTK_TYPE_INSCRIPTION, "text", name, "tooltip-text", name,
                                     "hexpand", TRUE, "text-overflow",
                                     GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", count.text, "css-classes",
                                     (const char *[]){"dim-label", NULL}, NULL));
    for (guint sign = 0; sign < N_SIGNS; sign++)
        gtk_box_append(buttons, new_button(self, function, sign));
    gtk_box_append(box, GTK_WIDGET(buttons));
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE,
                                  "focusable", FALSE, NULL);
    g_object_set_data(G_OBJECT(row), "function", GUINT_TO_POINTER(function));
    return row;
}

/* A function that only a glob names cannot be taken out by itself. */
static void show_choices(const RlOffers *self, guint sign)
{
    const char *text = gtk_editable_get_text(self->fields[sign]);
    g_auto(GStrv) patterns = rl_counter_patterns_split(text);
    g_autofree guint8 *matches = rl_offers_match(self, text);
    GtkListBoxRow *row;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++) {
        const guint32 function = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(row), "function"));
        g_autofree char *pattern = rl_counter_pattern(rl_names_get(self->names, function));
        GtkWidget *buttons = gtk_widget_get_last_child(gtk_list_box_row_get_child(row));
        g_object_set(
            sign == ADDS ? gtk_widget_get_first_child(buttons) : gtk_widget_get_last_child(buttons),
            "active", (gboolean)matches[function], "sensitive",
            !matches[function] || g_strv_contains((const char *const *)patterns, pattern), NULL);
    }
}

typedef struct {
    gboolean counted;
    gint64 calls;
    guint32 function;
} Offer;

static int counted_then_most_called(gconstpointer a, gconstpointer b)
{
    const Offer *one = a, *other = b;
    return one->counted != other->counted ? other->counted - one->counted
                                          : RL_COMPARE(other->calls, one->calls);
}

void rl_offers_fill(RlOffers *self, const char *search)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    if (!self->totals)
        return;
    g_autofree guint8 *found = rl_names_match(
        self->names, (const char *[]){*search ? search : NULL, NULL}, RL_MATCH_SUBSTRING);
    g_autofree guint8 *adds = rl_offers_match(self, gtk_editable_get_text(self->fields[ADDS]));
    g_autofree guint8 *subtracts =
        rl_offers_match(self, gtk_editable_get_text(self->fields[SUBTRACTS]));
    g_autoptr(GArray) offers = g_array_new(FALSE, FALSE, sizeof(Offer));
    for (guint32 i = 0; i < rl_names_count(self->names); i++)
        if ((!*search || found[i]) && self->totals[i].calls > 0)
            g_array_append_vals(offers, &(Offer){adds[i] || subtracts[i], self->totals[i].calls, i},
                                1);
    g_array_sort(offers, counted_then_most_called);
    for (guint i = 0; i < MIN(offers->len, MAX_OFFERS); i++)
        gtk_list_box_append(self->list, new_row(self, g_array_index(offers, Offer, i).function));
    for (guint sign = 0; sign < N_SIGNS; sign++)
        show_choices(self, sign);
    const guint hidden = offers->len - MIN(offers->len, MAX_OFFERS);
    g_autofree char *more = g_strdup_printf(
        ngettext("Search to find %s more function.", "Search to find %s more functions.", hidden),
        rl_count_text(hidden).text);
    rl_show_text(self->more, hidden > 0         ? more
                             : offers->len == 0 ? _("No function matches.")
                                                : NULL);
    gtk_adjustment_set_value(gtk_list_box_get_adjustment(self->list), 0);
}

void rl_offers_follow(RlOffers *self, const char *search)
{
    if (self->toggling) {
        show_choices(self, ADDS);
        show_choices(self, SUBTRACTS);
    } else {
        rl_offers_fill(self, search);
    }
}
