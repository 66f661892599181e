/* What each phase of a Chrome trace event means. */
#include <math.h>

#include "chrome.h"

#define MAX_US (RL_MAX_TICK / 1000 - 2)

void rl_chrome_init(RlChrome *chrome, const RlReading *reading)
{
    *chrome =
        (RlChrome){.thread_pid = g_string_new(NULL),
                   .thread_tid = g_string_new(NULL),
                   .key = g_string_new(NULL),
                   .thread_names = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   .process_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                   .pids = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    rl_events_init(&chrome->events, reading, RL_AT_EVENT);
    for (RlField field = 0; field < RL_N_FIELDS; field++)
        chrome->fields[field] = g_string_sized_new(64);
}

static const char *text_of(const RlChrome *chrome, RlField field)
{
    GString *text = chrome->fields[field];
    text->str[text->len] = '\0';
    return text->str;
}

static inline gboolean same_text(const GString *a, const GString *b)
{
    gsize i = 0;
    while (i < a->len && i < b->len && a->str[i] == b->str[i])
        i++;
    return i == a->len && i == b->len;
}

/* The lane of this event's process that `kind` and `name` pick out. */
static RlLane *find_lane(RlChrome *chrome, char kind, const char *name)
{
    const char *pid = text_of(chrome, RL_FIELD_PID);
    g_string_truncate(chrome->key, 0);
    g_string_append_c(chrome->key, kind);
    g_string_append(g_string_append(g_string_append(chrome->key, pid), " / "), name);
    RlLane *lane = rl_events_lane(&chrome->events, chrome->key->str, chrome->key->len);
    if (lane && !lane->name) {
        lane->name = g_strdup(name);
        g_hash_table_insert(chrome->pids, lane, g_strdup(pid));
    }
    return lane;
}

static inline RlLane *find_thread(RlChrome *chrome)
{
    if (chrome->thread && same_text(chrome->fields[RL_FIELD_PID], chrome->thread_pid) &&
        same_text(chrome->fields[RL_FIELD_TID], chrome->thread_tid))
        return chrome->thread;
    g_string_assign(chrome->thread_pid, text_of(chrome, RL_FIELD_PID));
    g_string_assign(chrome->thread_tid, text_of(chrome, RL_FIELD_TID));
    /* uftrace leaves out the main thread's tid, except when it names that thread. */
    return chrome->thread = find_lane(chrome, 't',
                                      chrome->thread_tid->len ? chrome->thread_tid->str
                                                              : chrome->thread_pid->str);
}

static inline gboolean read_start(RlChrome *chrome, gint64 *ns)
{
    const GString *ts = chrome->fields[RL_FIELD_TS];
    gint64 us, fraction;
    if (!rl_parse_decimal(ts->str, ts->len, 3, &us, &fraction))
        return FALSE;
    if (G_UNLIKELY(!chrome->has_origin) && us > MAX_US) {
        chrome->origin_us = us;
        rl_events_notice(&chrome->events, RL_NOTICE_TIME_SHIFTED, chrome->order);
    }
    chrome->has_origin = TRUE;
    if (__builtin_sub_overflow(us, chrome->origin_us, &us) || us > MAX_US || us < -MAX_US)
        return FALSE;
    *ns = us * 1000 + fraction;
    return TRUE;
}

static gboolean read_end(const RlChrome *chrome, gint64 start, gint64 *end)
{
    const GString *dur = chrome->fields[RL_FIELD_DUR];
    gint64 us, fraction;
    *end = RL_OPEN_END;
    if (dur->len == 0)
        return TRUE;
    if (!rl_parse_decimal(dur->str, dur->len, 3, &us, &fraction) || us > MAX_US)
        return FALSE;
    /* Chrome writes -1 for a span that had not ended. */
    if (us == -1 && fraction == 0)
        return TRUE;
    if (us < 0 || fraction < 0)
        return FALSE;
    *end = start + us * 1000 + fraction;
    return *end <= RL_MAX_TICK;
}

static inline guint32 read_function(RlChrome *chrome, gboolean ends)
{
    const GString *name = chrome->fields[RL_FIELD_NAME], *args = chrome->fields[RL_FIELD_ARGS];
    RlBuilder *builder = chrome->events.builder;
    if (args->len > strlen("{}"))
        rl_events_add_args(&chrome->events, chrome->order, args->str, args->len);
    if (name->len > 0)
        return rl_builder_function(builder, name->str, name->len);
    return ends ? RL_EDGE_UNNAMED : rl_builder_function(builder, RL_UNNAMED, strlen(RL_UNNAMED));
}

/* Steps through the pairs of the arguments. `*key` starts as NULL. */
static gboolean next_arg(const RlChrome *chrome, const char **key, const char **value)
{
    const GString *pairs = chrome->fields[RL_FIELD_ARG_PAIRS];
    *key = *key ? *value + strlen(*value) + 1 : pairs->str;
    if (*key >= pairs->str + pairs->len)
        return FALSE;
    *value = *key + strlen(*key) + 1;
    return TRUE;
}

static void add_metadata(RlChrome *chrome)
{
    const char *kind = text_of(chrome, RL_FIELD_NAME);
    for (const char *key = NULL, *value = NULL; next_arg(chrome, &key, &value);) {
        if (!g_str_equal(key, "name"))
            continue;
        if (g_str_equal(kind, "thread_name"))
            g_hash_table_insert(chrome->thread_names, find_thread(chrome), g_strdup(value));
        else if (g_str_equal(kind, "process_name") &&
                 g_hash_table_size(chrome->process_names) < RL_MAX_TRACKS)
            g_hash_table_insert(chrome->process_names, g_strdup(text_of(chrome, RL_FIELD_PID)),
                                g_strdup(value));
    }
}

static gboolean add_counter(RlChrome *chrome, gint64 ns)
{
    const char *id = text_of(chrome, RL_FIELD_ID), *pid = text_of(chrome, RL_FIELD_PID);
    gboolean added = FALSE;
    for (const char *key = NULL, *value = NULL; next_arg(chrome, &key, &value);) {
        char *rest;
        const double number = g_ascii_strtod(value, &rest);
        if (rest == value || *rest || !(fabs(number) < 1e100))
            continue;
        const gboolean plain = g_str_equal(key, "value");
        g_string_printf(chrome->key, "%s%s%s%s%s", text_of(chrome, RL_FIELD_NAME), *id ? " " : "",
                        id, plain ? "" : " ", plain ? "" : key);
        if (*pid)
            g_string_append_printf(chrome->key, " (%s)", pid);
        rl_events_add_sample(&chrome->events, chrome->key->str, ns, number);
        added = TRUE;
    }
    return added;
}

/* The old S and F pair up by name and id; b and e by category and id, and they nest. */
static void add_async(RlChrome *chrome, char phase, gint64 ns)
{
    const gboolean ends = phase == 'F' || phase == 'e', old = g_ascii_isupper(phase);
    const char *category = text_of(chrome, RL_FIELD_CATEGORY),
               *name = text_of(chrome, RL_FIELD_NAME);
    const char *id = text_of(chrome, RL_FIELD_ID);
    g_autofree char *family = g_strjoin(
        " / ", category, id, old ? name : "",
        old || g_str_has_prefix(id, "global ") ? "" : text_of(chrome, RL_FIELD_PID), NULL);
    g_autofree char *label = g_strconcat("async ", old ? name : category, NULL);
    RlLane *lane = find_lane(chrome, 'a', g_strchomp(label));
    if (lane)
        rl_events_add_async(&chrome->events, lane, family,
                            rl_edge(ns, read_function(chrome, ends), ends, chrome->order));
}

static void add_instant(RlChrome *chrome, gint64 ns)
{
    const char scope = *text_of(chrome, RL_FIELD_SCOPE);
    const GString *name = chrome->fields[RL_FIELD_NAME];
    RlLane *lane =
        scope == 'g' || scope == 'p' ? find_lane(chrome, 'i', "instants") : find_thread(chrome);
    if (lane)
        rl_events_add_instant(&chrome->events, lane, ns, name->str, name->len);
}

/* FALSE if the event lacks what its phase needs. */
static inline gboolean add_timed(RlChrome *chrome, char phase)
{
    gint64 ns, end;
    RlLane *lane;
    if (!read_start(chrome, &ns))
        return FALSE;
    switch (phase) {
    case 'B':
    case 'E':
        if ((lane = find_thread(chrome)))
            rl_events_add_edge(
                &chrome->events, lane,
                rl_edge(ns, read_function(chrome, phase == 'E'), phase == 'E', chrome->order));
        return TRUE;
    case 'X':
        if (!read_end(chrome, ns, &end))
            return FALSE;
        if ((lane = find_thread(chrome)))
            rl_events_add_span(&chrome->events, lane,
                               (RlSpan){ns, end, read_function(chrome, FALSE), chrome->order});
        return TRUE;
    case 'C':
        return add_counter(chrome, ns);
    case 'i':
    case 'I':
        add_instant(chrome, ns);
        return TRUE;
    default:
        add_async(chrome, phase, ns);
        return TRUE;
    }
}

void rl_chrome_add_event(RlChrome *chrome)
{
    const GString *phase = chrome->fields[RL_FIELD_PHASE];
    const char letter = (char)(phase->len == 1 ? phase->str[0] : '?');
    if (++chrome->order == RL_NONE) {
        rl_builder_refuse(chrome->events.builder, _("events"), RL_NONE - 1);
    } else if (letter == 'B' || letter == 'E' || (letter && strchr("XCiISFbe", letter))) {
        if (!add_timed(chrome, letter))
            rl_events_notice(&chrome->events, RL_NOTICE_BAD_EVENT, chrome->order);
    } else if (letter == 'M') {
        add_metadata(chrome);
    } else if (phase->len + chrome->fields[RL_FIELD_TS]->len + chrome->fields[RL_FIELD_NAME]->len >
               0) {
        /* An empty object is how some tools end the array after a comma. */
        g_string_printf(chrome->key, "ph %s", text_of(chrome, RL_FIELD_PHASE));
        rl_events_skip(&chrome->events, chrome->order, chrome->key->str, chrome->key->len);
    }
}

/* "process: thread (tid)", with as much of it as the trace gives and tells tracks apart. */
static void name_lane(const RlChrome *chrome, RlLane *lane, gboolean several_processes)
{
    const char *pid = g_hash_table_lookup(chrome->pids, lane);
    const char *process = g_hash_table_lookup(chrome->process_names, pid);
    const char *thread = g_hash_table_lookup(chrome->thread_names, lane);
    GString *name = g_string_new(NULL);
    if (several_processes && *pid)
        g_string_printf(name, "%s%s%s: ", process ? process : "", process ? " " : "", pid);
    if (thread)
        g_string_append_printf(name, "%s (%s)", thread, lane->name);
    else if (lane->async || g_str_equal(lane->name, "instants"))
        g_string_append(name, lane->name);
    else
        g_string_append_printf(name, "thread %s", lane->name);
    g_free(lane->name);
    lane->name = g_strchomp(g_string_free(name, FALSE));
}

void rl_chrome_finish(RlChrome *chrome)
{
    const GPtrArray *lanes = chrome->events.lanes;
    gboolean several_processes = FALSE;
    for (guint i = 1; i < lanes->len; i++)
        several_processes |= !g_str_equal(g_hash_table_lookup(chrome->pids, lanes->pdata[i]),
                                          g_hash_table_lookup(chrome->pids, lanes->pdata[0]));
    for (guint i = 0; i < lanes->len; i++)
        name_lane(chrome, lanes->pdata[i], several_processes);
    rl_events_build(&chrome->events);

    rl_events_clear(&chrome->events);
    for (RlField field = 0; field < RL_N_FIELDS; field++)
        g_string_free(chrome->fields[field], TRUE);
    g_string_free(chrome->thread_pid, TRUE);
    g_string_free(chrome->thread_tid, TRUE);
    g_string_free(chrome->key, TRUE);
    g_hash_table_unref(chrome->thread_names);
    g_hash_table_unref(chrome->process_names);
    g_hash_table_unref(chrome->pids);
}
