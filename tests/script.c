/* Runs a script of calls, and writes them as Chrome JSON. */
#include "script.h"

#include <math.h>

#define WORD_PATTERN                                                                               \
    "(?=\\S)(?:\\[(?<turns>[^]]*)\\])?(?:(?<count>[\\d.,+]+)\\*)?"                                 \
    "(?<path>\\}|(?:`[^`]*`|[^\\s=~{}])*)(?:(?<sign>[=~])(?<time>[-\\d.,+]+))?(?<opens>\\{)?"

typedef struct {
    char *turns, *count, *path, *sign, *time, *opens;
} Word;

/* A word that is being run. */
typedef struct {
    guint word, calls;
    gint64 left; /* repeats */
    gboolean skipped, numbers_turns;
} Level;

typedef struct {
    GString *json;
    guint thread, turn; /* no turn is 0 */
    gint64 ns, tick_ns;
} Writer;

static void clear_word(gpointer data)
{
    Word *word = data;
    g_free(word->turns);
    g_free(word->count);
    g_free(word->path);
    g_free(word->sign);
    g_free(word->time);
    g_free(word->opens);
}

static char *part_of(const GMatchInfo *match, const char *name)
{
    char *part = g_match_info_fetch_named(match, name);
    return part ? part : g_strdup("");
}

static GArray *split_words(const char *script)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_array_set_clear_func(words, clear_word);
    g_autoptr(GRegex) regex = g_regex_new(WORD_PATTERN, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, script, G_REGEX_MATCH_NOTEMPTY, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        const Word word = {part_of(match, "turns"), part_of(match, "count"),
                           part_of(match, "path"),  part_of(match, "sign"),
                           part_of(match, "time"),  part_of(match, "opens")};
        g_array_append_val(words, word);
    }
    return words;
}

static double number_in_turn(const char *list, guint turn)
{
    const guint index = MAX(turn, 1) - 1;
    guint length = 1;
    for (const char *c = list; *c; c++)
        length += *c == ',';
    for (guint i = 0; i < index % length; i++)
        list += strcspn(list, ",") + 1;
    char *end;
    const double first = g_ascii_strtod(list, &end);
    return *end == '+' ? first + index * g_ascii_strtod(end + 1, NULL) : first;
}

static gboolean has_turn(const char *list, guint turn)
{
    gboolean found = !*list;
    for (char *end; *list; list = end + (*end == ',')) {
        const gboolean every = *list == '%';
        const guint64 first = g_ascii_strtoull(list + every, &end, 10),
                      last = *end == '-' ? g_ascii_strtoull(end + 1, &end, 10) : first;
        g_assert_cmpuint(first, >, 0);
        found |= every ? turn % MAX(first, 1) == 0 : first <= turn && turn <= last;
    }
    return found;
}

/* Leaves the event's object open. */
static void begin_event(const Writer *writer, char phase, const char *name)
{
    const gint64 ns = writer->tick_ns ? writer->ns - writer->ns % writer->tick_ns : 0;
    g_string_append_printf(
        writer->json, "%s{\"ph\":\"%c\",\"pid\":1,\"tid\":%u,\"ts\":%" G_GINT64_FORMAT ".%03d",
        writer->json->len ? ",\n" : "[", phase, writer->thread, ns / 1000, (int)(ns % 1000));
    if (name)
        rl_text_append_json(g_string_append(writer->json, ",\"name\":"), name);
}

static void begin_thread(Writer *writer)
{
    writer->thread++;
    writer->ns = 0;
    begin_event(writer, 'M', "thread_name");
    g_string_append_printf(writer->json, ",\"args\":{\"name\":\"t%u\"}}", writer->thread);
}

/* Returns the number of calls. */
static guint enter_path(const Writer *writer, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **each = names; *each; each++) {
        g_autoptr(GString) name =
            g_string_new(g_str_equal(*each, "SWAP")  ? "eglSwapBuffers"
                         : g_str_equal(*each, "OFF") ? "linux:schedule"
                         : g_str_equal(*each, "PRE") ? "linux:schedule (pre-empted)"
                                                     : *each);
        g_string_replace(name, "`", "", 0);
        begin_event(writer, 'B', name->str);
        g_string_append_c(writer->json, '}');
    }
    return g_strv_length(names);
}

/* Returns the number of calls that it enters. */
static guint begin_word(Writer *writer, const Word *word)
{
    const double number = number_in_turn(word->time, writer->turn);
    const gint64 ns = llround(number * RL_MS);
    guint calls = 0;
    if (*word->path == '|') {
        begin_thread(writer);
    } else if (*word->path == '#') {
        begin_event(writer, 'C', word->path + 1);
        g_string_append_printf(writer->json, ",\"args\":{\"value\":%lld}}", llround(number));
    } else if (g_str_equal(word->path, "TICK")) {
        writer->tick_ns = ns;
    } else {
        calls = enter_path(writer, word->path);
        writer->ns += *word->sign == '~' ? ns - writer->ns % ns : ns;
    }
    return calls;
}

static Level level_of(Writer *writer, const Word *word, guint index, gboolean skipped)
{
    Level level = {.word = index,
                   .left = *word->count ? (gint64)number_in_turn(word->count, writer->turn) : 1};
    level.skipped = skipped || level.left == 0 || !has_turn(word->turns, writer->turn);
    level.numbers_turns = *word->count && writer->turn == 0;
    writer->turn += level.numbers_turns;
    level.calls = level.skipped ? 0 : begin_word(writer, word);
    return level;
}

/* Ends one repeat of a word, and begins the next if there is one. */
static gboolean repeat(Writer *writer, Level *level, const Word *word)
{
    for (guint i = 0; i < level->calls; i++) {
        begin_event(writer, 'E', NULL);
        g_string_append_c(writer->json, '}');
    }
    const gboolean again = !level->skipped && --level->left > 0;
    if (level->numbers_turns)
        writer->turn = again ? writer->turn + 1 : 0;
    if (again)
        level->calls = begin_word(writer, word);
    return again;
}

static Writer run_script(const char *script)
{
    Writer writer = {.json = g_string_new(NULL), .tick_ns = 1};
    g_autoptr(GArray) words = split_words(script);
    const Word *all = (const Word *)words->data;
    Level levels[32] = {{0}};
    guint depth = 0;
    begin_thread(&writer);
    for (guint i = 0; i < words->len; i++) {
        if (*all[i].path != '}') {
            g_assert_cmpuint(depth + 1, <, G_N_ELEMENTS(levels));
            levels[depth + 1] = level_of(&writer, &all[i], i, levels[depth].skipped);
            depth++;
        }
        if (*all[i].opens)
            continue;
        g_assert_cmpuint(depth, >, 0);
        Level *level = &levels[depth];
        while (repeat(&writer, level, &all[level->word]) && level->word == i)
            continue;
        if (level->left > 0 && !level->skipped)
            i = level->word;
        else
            depth--;
    }
    g_assert_cmpuint(depth, ==, 0);
    g_string_append_c(writer.json, ']');
    return writer;
}

GString *json_of_script(const char *script)
{
    return run_script(script).json;
}

RlCapture *capture_of_script(const char *script)
{
    const Writer writer = run_script(script);
    g_autoptr(GString) json = writer.json;
    RlCapture *capture = load_string(json);
    /* A script's round numbers would pass for a coarse clock. */
    capture->facts->tick_ns = writer.tick_ns;
    capture->facts->coarse = writer.tick_ns > 1;
    return capture;
}
