/* What a label says in the room that it has. A name that does not fit loses its module; a C++
 * name loses its templates and parameters, and then its outer scopes. */
#include <math.h>

#include "labels.h"

#define FEWEST_LETTERS 4
#define MAX_FORMS 8U
#define MAX_STEPS 32U

/* Templates can be kilobytes long and the first step drops them, so the rest start from there. */
GPtrArray *rl_name_forms(const char *name)
{
    GPtrArray *forms = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(forms, g_strdup(name));
    for (char *form = rl_name_shorten(name, 1); form;) {
        g_ptr_array_add(forms, form);
        form = forms->len < MAX_STEPS ? rl_name_shorten(forms->pdata[1], forms->len - 1) : NULL;
    }
    return forms;
}

/* The end of the shortest stub of `text`, or NULL if it has too few letters for one. */
static const char *after_fewest_letters(const char *text)
{
    int letters = 0;
    for (; *text && letters < FEWEST_LETTERS; text = g_utf8_next_char(text))
        letters += g_unichar_isalnum(g_utf8_get_char(text));
    return letters == FEWEST_LETTERS ? text : NULL;
}

static int width_of(RlPainter *painter, const char *text)
{
    return (int)ceil(rl_text_width(painter, text));
}

/* Takes `text`. Past the limit, each form replaces the one before, so the shortest is kept. */
static void add_form(RlPainter *painter, RlLabelName *name, char *text)
{
    if (name->count == MAX_FORMS)
        g_free(name->forms[--name->count].text);
    name->forms[name->count].text = text;
    name->forms[name->count++].width = width_of(painter, text);
}

static RlLabelName *make_name(RlPainter *painter, guint32 function)
{
    const char *whole = rl_shown_name(painter, function);
    RlLabelName *name = g_malloc0(sizeof *name + MAX_FORMS * sizeof(RlNameForm));
    g_autoptr(GPtrArray) forms = rl_name_forms(whole);
    for (guint i = 0; i < forms->len; i++)
        add_form(painter, name, g_steal_pointer(&forms->pdata[i]));

    /* The colour says the module, but "get" of getValue is none. */
    const char *shortest = rl_shortest_form(name)->text, *rest = rl_name_without_module(shortest);
    if (rest > shortest && !strstr(whole, "::") && after_fewest_letters(rest) &&
        rl_function_tint(painter, function)->module != RL_NO_MODULE)
        add_form(painter, name, g_strdup(rest));

    const RlNameForm *last = rl_shortest_form(name);
    const char *end = after_fewest_letters(last->text);
    g_autofree char *stub =
        end ? g_strdup_printf("%.*s…", (int)(end - last->text), last->text) : NULL;
    name->least = stub ? MIN(width_of(painter, stub), last->width) : last->width;
    return name;
}

void rl_label_name_free(gpointer name)
{
    const RlLabelName *self = name;
    for (guint i = 0; i < self->count; i++)
        g_free(self->forms[i].text);
    g_free(name);
}

const RlLabelName *rl_label_name(RlPainter *painter, guint32 function)
{
    gpointer key = (gpointer)rl_names_get(painter->names, function);
    RlLabelName *name = g_hash_table_lookup(painter->labels->names, key);
    if (!name)
        g_hash_table_insert(painter->labels->names, key, name = make_name(painter, function));
    return name;
}

static const RlNameForm *longest_within(const RlLabelName *name, int room)
{
    for (guint i = 0; i < name->count; i++)
        if (name->forms[i].width <= room)
            return &name->forms[i];
    return NULL;
}

int rl_duration_width(RlPainter *painter, const char *duration)
{
    return duration && *duration
               ? width_of(painter, RL_LABEL_SEPARATOR) + width_of(painter, duration)
               : 0;
}

RlWording rl_word_label(RlPainter *painter, const RlLabelName *name, const char *duration, int room)
{
    const int extra = rl_duration_width(painter, duration);
    const RlNameForm *form = longest_within(name, room - extra);
    if (form)
        return (RlWording){form->text, strlen(form->text), duration, form->width + extra};
    if ((form = longest_within(name, room)))
        return (RlWording){form->text, strlen(form->text), NULL, form->width};
    if (room < name->least)
        return (RlWording){0};

    const char *text = rl_shortest_form(name)->text, *fewest = after_fewest_letters(text);
    const gsize length = rl_text_cut(painter, text, room);
    return fewest && text + length >= fewest ? (RlWording){text, length, NULL, room}
                                             : (RlWording){0};
}
