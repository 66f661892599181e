/* Parses the header and the lines of a recording's "info" file. */
#include "parts.h"

#define VERSION 4U
#define HEADER_BYTES 40U

enum {
    AT_VERSION = 8,
    AT_BYTE_ORDER = 14,
    AT_WORD_SIZE = 15,
    AT_FEATURES = 16,
    AT_LINES = 24,
    AT_MAX_DEPTH = 32,
    FEATURE_RELATIVE_SYMBOLS = 1 << 5,
    FEATURE_PERF = 1 << 8,
    FEATURE_ESTIMATED_RETURNS = 1 << 11,
    LINE_VERSION = 1 << 13,
};

static GError *check_info(const RlArray *info)
{
    const guint8 *header = info->data;
    if (info->length < HEADER_BYTES || memcmp(header, "Ftrace!", 8) != 0 ||
        header[AT_BYTE_ORDER] < 1 || header[AT_BYTE_ORDER] > 2)
        return g_error_new_literal(
            RL_ERROR, RL_ERROR_UNREADABLE,
            _("The uftrace recording’s “info” file is damaged. Copy the folder again."));
    const guint32 version = rl_uftrace_u32(header + AT_VERSION, header[AT_BYTE_ORDER] == 2);
    if (version != VERSION)
        return g_error_new(
            RL_ERROR, RL_ERROR_UNREADABLE,
            _("The uftrace recording has file version %u, and Rankline reads version 4. Convert it with “uftrace dump --chrome”."),
            version);
    return NULL;
}

/* The command line up to the program, whose own options mean nothing here. */
static char *recorder_options(const char *text)
{
    g_autofree char *command = rl_uftrace_value(text, "cmdline:");
    g_autofree char *path = rl_uftrace_value(text, "exename:");
    g_autofree char *program = g_path_get_basename(path ? path : "");
    g_auto(GStrv) words = g_strsplit(command ? command : "", " ", 1024);
    GString *options = g_string_new(NULL);
    for (guint i = 0; words[i]; i++) {
        g_autofree char *name = g_path_get_basename(words[i]);
        /* After an option, the same word may be its value. */
        if (i > 0 && words[i - 1][0] != '-' && g_str_equal(name, program))
            break;
        g_string_append_printf(options, " %s", words[i]);
    }
    return g_string_free(options, FALSE);
}

static RlUftraceFilter find_filter(const char *text)
{
    /* A short option may follow others that take no value. */
    static const char *const patterns[] = {
        [RL_FILTER_INNER] = " -[aeklv]*D| --(depth|no-libcall|no-pltbind)",
        [RL_FILTER_BRIEF] = " -[aeklv]*t| --time-filter",
        [RL_FILTER_FUNCTIONS] =
            " -[aeklv]*[CFLNTUZ]| (-[aeklv]*P|--patch)(?![ =]?\\.( |$))| --(filter|notrace|caller|loc|size|trigger|unpatch|agent|opt-file)",
        [RL_FILTER_PERIODS] = "[@,](trace[-_]?o(n|ff)|finish)| --(disable|trace[ =]off)",
    };
    g_autofree char *options = recorder_options(text);
    guint filter = RL_FILTER_PERIODS;
    while (filter > RL_FILTER_NONE &&
           !g_regex_match_simple(patterns[filter], options, G_REGEX_RAW, 0))
        filter--;
    return (RlUftraceFilter)filter;
}

GError *rl_uftrace_read_info(const RlArray *file, RlUftraceInfo *info)
{
    GError *error = check_info(file);
    if (error)
        return error;
    const guint8 *header = file->data;
    const char *text = (const char *)header + HEADER_BYTES;
    const gboolean big_endian = header[AT_BYTE_ORDER] == 2;
    const guint64 features = rl_uftrace_u64(header + AT_FEATURES, big_endian);
    g_autofree char *last_line = rl_uftrace_value(text, "uftrace_version:");
    g_autofree char *cpus = rl_uftrace_value(text, "cpuinfo:nr_cpus=");
    g_autofree char *status_text = rl_uftrace_value(text, "exit_status:");
    /* As from wait(). uftrace has larger values for a program that outlived it. */
    const guint64 status = status_text ? g_ascii_strtoull(status_text, NULL, 10) : G_MAXUINT64;
    *info = (RlUftraceInfo){
        .text = text,
        .cut = (rl_uftrace_u64(header + AT_LINES, big_endian) & LINE_VERSION) && !last_line,
        .big_endian = big_endian,
        .relative_symbols = (features & FEATURE_RELATIVE_SYMBOLS) != 0,
        .estimated_returns = (features & FEATURE_ESTIMATED_RETURNS) != 0,
        .word_bytes = header[AT_WORD_SIZE] == 1 ? 4 : 8,
        .max_depth = rl_uftrace_u16(header + AT_MAX_DEPTH, big_endian),
        .perf_files = features & FEATURE_PERF && cpus ? (guint)g_ascii_strtoull(cpus, NULL, 10) : 0,
        .filter = find_filter(text),
        .saw_end = status <= G_MAXUINT16,
        .exited = status <= G_MAXUINT16 && (status & 0x7f) == 0,
    };
    return NULL;
}
