/* Writes a whole uftrace recording of two threads from a script, for tests to vary and damage. */
#pragma once

#include "shell.h"

#include <glib/gstdio.h>

#define UFTRACE_FEATURES 0x120U /* relative symbols, and perf files */
#define UFTRACE_ESTIMATES 0x800U

typedef struct {
    const char *options; /* on uftrace's command line; may be NULL */
    guint features;      /* besides the usual */
    guint status;        /* as from wait() */
} Setup;

static inline void put_number(GString *out, guint64 value, guint bytes)
{
    for (guint i = 0; i < bytes; i++)
        g_string_append_c(out, (char)(value >> 8 * i));
}

/* Takes `bytes`. */
static inline void write_part(const char *name, GString *bytes)
{
    g_autofree char *relative = g_build_filename("run", name, NULL);
    g_free(test_path(relative, bytes));
    g_string_free(bytes, TRUE);
}

static inline void put_call(GString *out, guint64 ns, gboolean exit, guint depth, guint64 address)
{
    put_number(out, ns, 8);
    put_number(out, (exit ? 41U : 40U) + ((guint64)depth << 6) + (address << 16), 8);
}

/* "o" is a switch out, "i" one in, "x" an exec and "$" the thread's end. */
static inline void put_perf(GString *out, char kind, guint tid, guint64 ns)
{
    const guint padding = kind == '$' || kind == 'x' ? 8 : 0;
    put_number(out, kind == '$' ? 4 : kind == 'x' ? 3 : 14, 4);
    put_number(out, kind == 'o' || kind == 'x' ? 0x2000 : 0, 2);
    put_number(out, 24 + padding, 2);
    put_number(out, (guint64)tid << 32 | 7, 8);
    put_number(out, kind == '$' ? tid : 0, padding);
    put_number(out, ns, 8);
}

static inline void write_info(Setup setup)
{
    GString *info = g_string_new_len("Ftrace!\0\4\0\0\0\50\0\1\2", 16);
    put_number(info, UFTRACE_FEATURES | setup.features, 8);
    put_number(info, 0x3bff, 8);
    put_number(info, 4000, 8);
    g_string_append_printf(info,
                           "exename:/p\nexit_status:%u\ncmdline:uftrace record %s ./p -F\n"
                           "cpuinfo:nr_cpus=2 / 2\nuftrace_version:v0.13\n",
                           setup.status, setup.options ? setup.options : "-d run");
    write_part("info", info);
}

/* Each word takes 1 ms, and "." only that. "+m" enters a function and "-m" leaves it, while "(m"
 * and ")m" do so unrecorded. The functions are main, work, exit, pthread_exit (q) and
 * pthread_cancel (c). Other words are put_perf()'s. */
static inline void write_thread(guint tid, const char *script)
{
    static const char functions[] = "mweqc";
    g_autoptr(GString) records = g_string_new(NULL);
    GString *perf = g_string_new(NULL);
    g_auto(GStrv) words = g_strsplit(script, " ", 0);
    put_perf(perf, 'i', tid, RL_SECOND);
    for (guint i = 0, depth = 0; words[i]; i++) {
        const char kind = words[i][0];
        const guint64 ns = RL_SECOND + (guint64)i * RL_MS;
        depth -= kind == '-' || kind == ')';
        if (kind == '+' || kind == '-')
            put_call(records, ns, kind == '-', depth,
                     0x1108 + 0x100 * (guint64)(strchr(functions, words[i][1]) - functions));
        else if (strchr("oix$", kind))
            put_perf(perf, kind, tid, ns);
        depth += kind == '+' || kind == '(';
    }
    g_autofree char *name = g_strdup_printf("%u.dat", tid);
    if (records->len > 0)
        write_part(name, g_steal_pointer(&records));
    write_part(tid == 7 ? "perf-cpu0.dat" : "perf-cpu1.dat", perf);
}

/* In a script, "[3 +w -w]" repeats its words. */
static inline char *expand(const char *script)
{
    GString *out = g_string_new(NULL);
    for (const char *open; (open = strchr(script, '[')); script = strchr(open, ']') + 1) {
        g_string_append_len(out, script, open - script);
        char *words;
        for (guint64 left = g_ascii_strtoull(open + 1, &words, 10); left > 0; left--) {
            g_string_append_len(out, words + 1, strchr(open, ']') - words - 1);
            g_string_append(out, left > 1 ? " " : "");
        }
    }
    return g_string_free(g_string_append(out, script), FALSE);
}

/* Makes the folder "run". The main thread is 7; the worker is 8, and may be NULL. */
static inline void record(Setup setup, const char *main_thread, const char *worker)
{
    assert_prints("rm -rf run && mkdir run && : >run/perf-cpu1.dat", "");
    GString *tasks = g_string_new("SESS timestamp=1.0 pid=7 sid=a exename=\"/p\"\n");
    const char *const scripts[] = {main_thread, worker};
    for (guint i = 0; i < 2 && scripts[i]; i++) {
        g_autofree char *script = expand(scripts[i]);
        write_thread(7 + i, script);
        g_string_append_printf(tasks, "TASK timestamp=1.0 tid=%u pid=7\n", 7 + i);
    }
    write_info(setup);
    write_part("task.txt", tasks);
    write_part("sid-a.map",
               g_string_new("1000-2000 r-xp 0 00:00 0 /p\nf000-ffff rw-p 0 00:00 0 [stack]\n"));
    write_part("p.sym",
               g_string_new("# symbols: 6\n100 T main\n200 T work\n300 P exit\n400 P pthread_exit\n"
                            "500 T pthread_cancel\n600 ? __sym_end\n"));
}

static inline RlCapture *open_recording(const char *name)
{
    g_autofree char *path = test_path(name, NULL);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GError) error = NULL;
    RlCapture *capture = rl_load_file(file, RL_LISTING_AUTO, NULL, &error);
    g_assert_no_error(error);
    return capture;
}
