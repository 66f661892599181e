/* A function's colour is its module's. A module is a C++ function's class or namespace, or a prefix
 * that the capture's names show to be one. */
#include "../painter-private.h"

/* Learning from the first so many names keeps a painter quick to make. */
#define SURVEYED_NAMES 16384U
#define SURVEYED_CLASSES 512U
#define FEWEST_MEMBERS 3U
#define NEUTRAL 0xc3d3e6 /* bluish, since grey is for waiting */
/* On dark paper, a hue's brightest channel and how much of their distance from it the others keep.
 */
#define DARK_BRIGHTNESS 132
#define DARK_SATURATION 0.85

/* Pale, for dark labels. None is red, which is for faults, or grey, which is for waiting. */
static const struct {
    const char *module;
    RlColour colour;
} hues[] = {
    {"gl", 0x9cc3ee},
    {"egl", 0x8fd6c4},
    {"gcoOS", 0xf1d78e},
    {"gcoHAL", 0xeebfe0},
    {"gcoHARDWARE", 0xd5e29a},
    {"gco3D", 0xa9e0f2},
    {"gcoBUFFER", 0xa9dcb5},
    {"gcoSURF", 0xc4e6b4},
    {"gc", 0xc9b6ee},
    {"gcoTEXTURE", 0xf5d6b0},
    {"gcoVERTEXARRAY", 0xb8ead8},
    {"gcoSTREAM", 0xdbb3e6},
    {"", 0xefe6a0},
    {"", 0xb3d998},
    {"", 0x8fcfdc},
    {"", 0xb4bdf4},
};
#define N_HUES ((guint)G_N_ELEMENTS(hues))

/* Many functions begin with these, and have nothing else in common. */
static const char common_words[] =
    " add alloc append apply begin build calc call can check clear close compute convert copy"
    " create delete destroy dispatch do draw emit end ensure fetch fill find finish flush for free"
    " from get handle has init insert is load lock make maybe my new next notify on open parse"
    " perform pop post pre prepare print process push put read release remove render reset run save"
    " send set setup should show start stop to try unlock update use wait with write ";

static guint32 stable_hash(const char *text, gsize length)
{
    guint32 hash = 2166136261U;
    for (gsize i = 0; i < length; i++)
        hash = (hash ^ (guint8)text[i]) * 16777619U;
    return hash ^ hash >> 15;
}

/* N_HUES if it has none of its own. */
static guint reserved_hue(const char *module)
{
    guint hue = 0;
    while (hue < N_HUES && !g_str_equal(hues[hue].module, module))
        hue++;
    return hue;
}

/* The class or namespace just outside a C++ function, or NULL. The caller frees it. */
static char *class_of(const char *name)
{
    g_autoptr(GPtrArray) forms = rl_name_forms(name);
    if (forms->len < 2)
        return NULL;
    const char *outer = forms->pdata[forms->len - 2], *inner = forms->pdata[forms->len - 1];
    g_autofree char *tail = g_strconcat("::", inner, NULL);
    if (!g_str_has_suffix(outer, tail) || !(g_ascii_isalpha(*outer) || *outer == '_'))
        return NULL;
    return g_strndup(outer, strlen(outer) - strlen(tail));
}

static gboolean is_module(const char *prefix, guint32 members)
{
    g_autofree char *lower = g_ascii_strdown(prefix, -1),
                    *word = g_strconcat(" ", lower, " ", NULL);
    /* No ordinary word is spelt like gcoHAL. */
    const gboolean coined = g_ascii_islower(*prefix) && !g_str_equal(lower, prefix) &&
                            g_ascii_isupper(prefix[strlen(prefix) - 1]);
    return prefix[1] && !strstr(common_words, word) &&
           (members >= FEWEST_MEMBERS || coined || reserved_hue(prefix) < N_HUES);
}

/* A module gets the same hue in every capture, unless an earlier one took it while some are spare.
 */
static guint16 add_module(RlPainter *painter, const char *module, guint *taken)
{
    const guint32 known = rl_names_find(&painter->modules, module);
    if (known != RL_NONE)
        return (guint16)known;
    const guint32 number = rl_names_count(&painter->modules) < RL_MAX_LEGEND_MODULES
                               ? rl_names_add(&painter->modules, module, strlen(module))
                               : RL_NONE;
    if (number == RL_NONE)
        return RL_NO_MODULE;
    guint hue = reserved_hue(module);
    if (hue == N_HUES) {
        hue = stable_hash(module, strlen(module)) % N_HUES;
        if (*taken == (1U << N_HUES) - 1)
            *taken = 0;
        while (*taken >> hue & 1)
            hue = (hue + 1) % N_HUES;
    }
    *taken |= 1U << hue;
    painter->module_colours[number] = hues[hue].colour;
    return (guint16)number;
}

void rl_find_modules(RlPainter *painter)
{
    const RlNames *functions = &painter->capture->facts->functions;
    const guint32 count = MIN(rl_names_count(functions), SURVEYED_NAMES);
    g_autofree guint32 *members = g_new0(guint32, count + 1);
    g_autoptr(GPtrArray) classes = g_ptr_array_new_with_free_func(g_free);
    RlNames prefixes = {0};
    for (guint32 function = 0; function < count; function++) {
        const char *name = rl_names_get(functions, function);
        const gboolean scoped = strstr(name, "::") != NULL;
        const gsize length = scoped ? 0 : rl_name_module_length(name);
        const guint32 prefix = length ? rl_names_add(&prefixes, name, length) : RL_NONE;
        if (prefix != RL_NONE)
            members[prefix]++;
        if (scoped && classes->len < SURVEYED_CLASSES)
            g_ptr_array_add(classes, class_of(name));
    }
    guint taken = 0;
    for (int reserved = 1; reserved >= 0; reserved--)
        for (guint32 i = 0; i < rl_names_count(&prefixes); i++) {
            const char *prefix = rl_names_get(&prefixes, i);
            if ((reserved_hue(prefix) < N_HUES) == reserved && is_module(prefix, members[i]))
                add_module(painter, prefix, &taken);
        }
    for (guint i = 0; i < classes->len; i++)
        if (classes->pdata[i])
            add_module(painter, classes->pdata[i], &taken);
    painter->has_modules = rl_names_count(&painter->modules) > 0;
    rl_names_clear(&prefixes);
}

static guint16 module_of(RlPainter *painter, const char *name)
{
    if (strstr(name, "::")) {
        g_autofree char *class = class_of(name);
        return class ? add_module(painter, class, &(guint){0}) : RL_NO_MODULE;
    }
    g_autofree char *prefix = g_strndup(name, rl_name_module_length(name));
    return (guint16)MIN(rl_names_find(&painter->modules, prefix), RL_NO_MODULE);
}

/* Paler where there are modules, so as not to pass for one in the legend. */
static RlColour own_colour(const RlPainter *painter, const char *name, guint32 hash)
{
    if (*name == '_' || *name == '(' || *name == '0')
        return NEUTRAL;
    return rl_mix(hues[hash % N_HUES].colour, 0xffffff, painter->has_modules ? 20 : 0);
}

RlColour rl_themed_hue(const RlPainter *painter, RlColour hue)
{
    if (!painter->dark)
        return hue;
    const int channels[] = {(guint8)(hue >> 16), (guint8)(hue >> 8), (guint8)hue};
    const int brightest = MAX(channels[0], MAX(channels[1], channels[2]));
    /* Green looks brighter than the others, and so is held lower. */
    const int top = DARK_BRIGHTNESS - (channels[1] - brightest + 40) / 2;
    RlColour deep = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(channels); i++)
        deep = deep << 8 |
               (RlColour)MAX(
                   top - DARK_SATURATION * (brightest - channels[i]) * top / DARK_BRIGHTNESS, 0);
    return deep;
}

const RlTint *rl_look_up_tint(RlPainter *painter, guint32 function)
{
    const char *name = rl_names_get(painter->names, function);
    const guint32 hash = stable_hash(name, strlen(name));
    const guint16 module = module_of(painter, name);
    const RlColour hue =
        rl_themed_hue(painter, module == RL_NO_MODULE ? own_colour(painter, name, hash)
                                                      : painter->module_colours[module]);
    const guint shade = hash % 5;
    painter->tints[function] =
        (RlTint){shade < 2 ? rl_mix(hue, 0x000000, 2 * (shade + 1))
                           : rl_mix(hue, painter->dark ? 0x000000 : 0xffffff, 7 * (shade - 2)),
                 module};
    return &painter->tints[function];
}
