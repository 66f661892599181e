/* The bytes are kept as they pass, since a pipe cannot be read twice. */
#include "beginning.h"

RlBeginning *rl_beginning_new(void)
{
    RlBeginning *beginning = g_new0(RlBeginning, 1);
    g_mutex_init(&beginning->lock);
    beginning->bytes = g_byte_array_new();
    return beginning;
}

void rl_beginning_free(RlBeginning *beginning)
{
    g_mutex_clear(&beginning->lock);
    g_byte_array_unref(beginning->bytes);
    g_free(beginning->name);
    g_free(beginning);
}

void rl_beginning_identify(RlBeginning *beginning, const char *name, guint64 size)
{
    if (!beginning)
        return;
    g_mutex_lock(&beginning->lock);
    beginning->name = g_strdup(name);
    beginning->size = size;
    g_mutex_unlock(&beginning->lock);
}

void rl_beginning_add(RlBeginning *beginning, const guint8 *bytes, gsize length)
{
    if (!beginning)
        return;
    g_mutex_lock(&beginning->lock);
    const gsize room = RL_BEGINNING_BYTES - beginning->bytes->len;
    if (length == 0 && room > 0)
        beginning->size = beginning->bytes->len;
    g_byte_array_append(beginning->bytes, bytes, (guint)MIN(length, room));
    g_mutex_unlock(&beginning->lock);
}

gsize rl_beginning_length(RlBeginning *beginning)
{
    g_mutex_lock(&beginning->lock);
    const gsize length = beginning->bytes->len;
    g_mutex_unlock(&beginning->lock);
    return length;
}
