/* A list of the capture's functions, each with its calls and a button to add and one to subtract.
 * The buttons edit the text of a counter's two fields, and follow it. */
#pragma once

#include <gtk/gtk.h>
#include <rankline/analysis/stats.h>

/* It borrows all of these. */
typedef struct {
    GtkListBox *list;
    GtkLabel *more;         /* under the list: tells of those that it leaves out */
    GtkEditable *fields[2]; /* the functions that add, and those that subtract */
    const RlNames *names;
    const RlTotals *totals; /* for each name; the list is empty while this is NULL */
    gboolean toggling;      /* a button is changing a field */
} RlOffers;

/* Lists the most called functions that match `search`, after those that the fields name. */
void rl_offers_fill(RlOffers *self, const char *search);

/* For a change of a field. The rows keep their places if one of their buttons made it. */
void rl_offers_follow(RlOffers *self, const char *search);

/* One byte for each name: whether a field's text matches it. The caller frees them. */
guint8 *rl_offers_match(const RlOffers *self, const char *text);
