/* Times what has no command of its own, and prints "name seconds" for each. */
#include <rankline/picture.h>
#include <rankline/stats.h>
#include <stdio.h>
#include <yajl/yajl_parse.h>

static gint64 started_us;

static void lap(const char *name)
{
    const gint64 now = g_get_monotonic_time();
    if (name)
        g_print("%s %f\n", name, (double)(now - started_us) / G_USEC_PER_SEC);
    started_us = now;
}

static int on_number(void *data, const char *text, size_t length)
{
    return TRUE;
}

/* A pass with Rankline's settings that does nothing with what it parses. */
static int pass_yajl(const char *path)
{
    static unsigned char buffer[256 * 1024];
    FILE *file = fopen(path, "rb");
    yajl_handle yajl = yajl_alloc(&(yajl_callbacks){.yajl_number = on_number}, NULL, NULL);
    yajl_config(yajl, yajl_dont_validate_strings, 1);
    yajl_status status = file ? yajl_status_ok : yajl_status_error;
    for (size_t length;
         status == yajl_status_ok && (length = fread(buffer, 1, sizeof buffer, file)) > 0;)
        status = yajl_parse(yajl, buffer, length);
    yajl_free(yajl);
    return status != yajl_status_ok || fclose(file) != 0;
}

static int time_analyses(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    lap(NULL);
    g_autoptr(RlCapture) capture = rl_load_file(file, RL_LISTING_AUTO, NULL, NULL);
    if (!capture)
        return EXIT_FAILURE;
    rl_capture_fill_rows(capture);
    lap("load");
    const RlRange whole = rl_range_whole(capture);
    g_autoptr(RlSearch) search = rl_search_new(capture, "e", 0, NULL, NULL);
    lap("search");
    g_autoptr(RlFrames) frames = rl_frames_new(capture, NULL, RL_NONE, NULL, NULL);
    lap("frames");
    g_autoptr(RlFlame) flame = rl_flame_new(capture, &whole, RL_WEIGHT_TIME, FALSE, NULL, NULL);
    lap("flame");
    g_autoptr(RlTable) table = rl_stats_table(capture, &whole, FALSE, NULL);
    lap("statistics");
    g_auto(GStrv) hidden = g_strsplit("gcoOS_*,*Mem*", ",", -1);
    g_autoptr(RlCapture) shown =
        rl_filter_apply(&(RlFilter){hidden, RL_NONE, RL_NONE}, capture, NULL, NULL);
    rl_capture_fill_rows(shown);
    lap("hide");
    const RlSubject subject = {capture, whole, frames};
    g_autoptr(RlComparison) comparison = rl_comparison_new(&subject, &subject, NULL, NULL);
    lap("compare");
    return search && frames && flame && table && shown && comparison ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    return g_str_equal(argv[1], "yajl") ? pass_yajl(argv[2]) : time_analyses(argv[2]);
}
