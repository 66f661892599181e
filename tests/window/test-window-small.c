/* The window on a small screen, in the language whose words are longest. */
#include "window-driver.h"

static gboolean lies_within(GtkWidget *widget, GtkWidget *frame)
{
    graphene_rect_t bounds;
    return gtk_widget_compute_bounds(widget, frame, &bounds) && bounds.origin.x >= 0 &&
           bounds.origin.y >= 0 &&
           bounds.origin.x + bounds.size.width <= (float)gtk_widget_get_width(frame) &&
           bounds.origin.y + bounds.size.height <= (float)gtk_widget_get_height(frame);
}

/* Of the table with most: the rows that are whole, to their last column. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the window's widgets */
static guint count_rows(GtkWidget *widget)
{
    guint rows = 0;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (!gtk_widget_get_mapped(child))
            continue;
        if (GTK_IS_LIST_VIEW(widget)) {
            rows += lies_within(child, widget) &&
                    lies_within(child, GTK_WIDGET(gtk_widget_get_root(widget)));
        } else {
            const guint inside = count_rows(child);
            rows = MAX(rows, inside);
        }
    }
    return rows;
}

static void test_every_table_fits(void)
{
    g_autofree char *other = write_simulated(
        "other.database",
        (RlSimulation){.seed = 2, .calls = 50000, .tick_ns = RL_MS, .slower = "gcoSTREAM_Upload"});
    g_autofree char *compare = g_strconcat("view.compare-with::file://", other, NULL);
    RlWindow *window = open_gles(1);
    xdotool(window, "getwindowfocus windowsize --sync 1024 600");
    g_assert_true(shows_text(window, "Вызовы"));
    activate(window, compare);
    for (const char *page = "12456"; *page; page++) {
        xdotool(window, "key alt+%c", *page);
        if (*page == '4')
            xdotool(window, "key F6 braceright");
        g_assert_cmpuint(count_rows(find_widget(window, "pages")), >=, 3);
        xdotool(window, "key alt+0");
    }
    xdotool(window, "key alt+3 alt+7");
    int width, height;
    gtk_widget_measure(GTK_WIDGET(window), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL,
                       NULL);
    gtk_widget_measure(GTK_WIDGET(window), GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
    g_assert_cmpint(width, <=, 1024);
    g_assert_cmpint(height, <=, 600);
    driver_close(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    g_autofree char *translations = g_build_filename(g_getenv("RL_PROGRAMS"), "po", NULL);
    g_setenv("LANGUAGE", "ru", TRUE);
    bindtextdomain(GETTEXT_PACKAGE, translations);
    g_test_add_func("/small/every-table-fits", test_every_table_fits);
    return g_test_run();
}
