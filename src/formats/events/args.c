/* Keeps the arguments of events as they came, and gives them to their calls. Laying them out at
 * once makes JSON take 60 to 300% longer to read. */
#include "events.h"

/* Most arguments are either never seen again or repeat all the time, so a small table finds nearly
 * every repeat. Without a hash beside each text, reading takes about a fifth longer. */
#define RECENT_BITS 12U

struct RlRecentArgs {
    guint32 check; /* more of the hash, never 0: a miss then need not fetch the old text */
    guint32 number;
};

guint32 rl_events_keep_args(RlEvents *events, const char *text, gsize length)
{
    RlRawArgs *args = &rl_builder_facts(events->builder)->args;
    const guint64 hash = rl_hash_bytes(text, length, events->multiplier) * events->multiplier;
    if (!events->recent_args)
        events->recent_args = g_new0(RlRecentArgs, 1U << RECENT_BITS);
    RlRecentArgs *recent = &events->recent_args[hash >> (64 - RECENT_BITS)];
    const guint32 check = (guint32)(hash >> (32 - RECENT_BITS)) | 1;
    if (recent->check == check &&
        strncmp(rl_raw_args_get(args, recent->number), text, length) == 0 &&
        rl_raw_args_get(args, recent->number)[length] == '\0')
        return recent->number;

    const gsize start = args->text.length;
    const guint32 number = (guint32)args->starts.length;
    if (!rl_builder_need(events->builder, rl_array_append_all(&args->text, text, length, 1) &&
                                              RL_APPEND(&args->text, char, '\0') &&
                                              RL_APPEND(&args->starts, gsize, start)))
        return RL_NONE;
    *recent = (RlRecentArgs){check, number};
    return number;
}

void rl_events_add_args(RlEvents *events, guint32 order, const char *text, gsize length)
{
    rl_events_set(events, &events->args, order, rl_events_keep_args(events, text, length));
}

void rl_events_attach_args(RlEvents *events, guint32 begin, guint32 end)
{
    const RlRawArgs *args = &rl_builder_facts(events->builder)->args;
    const guint32 first = rl_events_get(&events->args, begin),
                  second = rl_events_get(&events->args, end);
    if (first != RL_NONE)
        rl_builder_args(events->builder, first);
    if (second != RL_NONE && (first == RL_NONE || !g_str_equal(rl_raw_args_get(args, first),
                                                               rl_raw_args_get(args, second))))
        rl_builder_args(events->builder, second);
}
