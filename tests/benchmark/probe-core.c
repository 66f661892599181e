/* Times what has no command of its own, and prints "name seconds" for each. */
#include <rankline/analysis/stats.h>
#include <rankline/export/picture.h>
#include <stdio.h>
#include <yajl/yajl_parse.h>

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

typedef struct {
    GFile *file;
    RlSubject whole;
} Input;

/* As the window does it, with the rows. */
static gpointer with_rows(RlCapture *capture)
{
    if (capture)
        rl_capture_fill_rows(capture);
    return capture;
}

static gpointer load(const Input *input)
{
    return with_rows(rl_load_file(input->file, RL_LISTING_AUTO, NULL, NULL));
}

static gpointer search(const Input *input)
{
    return rl_search_new(input->whole.capture, "e", 0, NULL, NULL);
}

static gpointer find_frames(const Input *input)
{
    return rl_frames_new(input->whole.capture, NULL, NULL, NULL);
}

static gpointer flame(const Input *input)
{
    return rl_flame_new(input->whole.capture, &input->whole.range, RL_WEIGHT_TIME, FALSE, NULL,
                        NULL);
}

static gpointer statistics(const Input *input)
{
    return rl_stats_table(input->whole.capture, &input->whole.range, FALSE, NULL);
}

static gpointer hide(const Input *input)
{
    g_auto(GStrv) hidden = g_strsplit("gcoOS_*,*Mem*", ",", -1);
    return with_rows(
        rl_filter_apply(&(RlFilter){hidden, RL_NONE, RL_NONE}, input->whole.capture, NULL, NULL));
}

static gpointer compare(const Input *input)
{
    return rl_comparison_new(&input->whole, &input->whole, RL_DEFAULT_BUDGET_NS, NULL, NULL);
}

/* The better of two runs, so that no progress is charged for memory that the machine had let go
 * cold. */
static void time_job(const char *name, gpointer (*run)(const Input *input), GDestroyNotify release,
                     const Input *input)
{
    gint64 best = G_MAXINT64;
    for (int i = 0; i < 2; i++) {
        const gint64 started = g_get_monotonic_time();
        gpointer result = run(input);
        best = MIN(best, g_get_monotonic_time() - started);
        if (!result)
            exit(EXIT_FAILURE);
        release(result);
    }
    g_print("%s %f\n", name, (double)best / G_USEC_PER_SEC);
}

static int time_analyses(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    Input input = {.file = file};
    time_job("load", load, (GDestroyNotify)rl_capture_unref, &input);
    g_autoptr(RlCapture) capture = input.whole.capture = load(&input);
    g_autoptr(RlFrames) frames = find_frames(&input);
    input.whole = (RlSubject){capture, rl_range_whole(capture), frames};
    time_job("search", search, (GDestroyNotify)rl_search_unref, &input);
    time_job("frames", find_frames, (GDestroyNotify)rl_frames_unref, &input);
    time_job("flame", flame, (GDestroyNotify)rl_flame_unref, &input);
    time_job("statistics", statistics, (GDestroyNotify)rl_table_unref, &input);
    time_job("hide", hide, (GDestroyNotify)rl_capture_unref, &input);
    time_job("compare", compare, (GDestroyNotify)rl_comparison_unref, &input);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    return g_str_equal(argv[1], "yajl") ? pass_yajl(argv[2]) : time_analyses(argv[2]);
}
