/* Reads back the text that vivante_profile_parser prints, as a serial console saves it. */
#include <rankline/timestamp.h>

#include "formats/reader.h"

#define SEPARATOR ":    "
#define TIMESTAMP_COLUMNS 21
#define HEADER "Profile DB reading (file:"
#define COMMAND "vivante_profile_parser"

typedef enum {
    LINE_NOISE,
    LINE_BROKEN,
    LINE_CALL
} LineKind;

typedef struct {
    gint64 timestamp;
    guint32 rank;
    const char *name;
    gsize name_length;
    gboolean padded;
} Line;

typedef struct {
    gint64 timestamp;
    guint32 rank, function;
} Entry;

typedef struct {
    RlBuilder *builder;
    RlColumn entries;
    guint64 first_line;
    gboolean first_padded;
    gboolean has_command, relative, multilevel, tree; /* from the echoed command line */
    gboolean has_ranks;
} Listing;

typedef enum {
    DIGITS = 1,
    UNITS = 2,
    COLONS = 4,
    SPACES = 8,
    TABS = 16,
} Characters;

static inline const char *skip_back(const char *start, const char *at, guint accepted)
{
    static const guint8 classes[256] = {
        ['0'] = DIGITS, ['1'] = DIGITS, ['2'] = DIGITS, ['3'] = DIGITS,
        ['4'] = DIGITS, ['5'] = DIGITS, ['6'] = DIGITS, ['7'] = DIGITS,
        ['8'] = DIGITS, ['9'] = DIGITS, ['m'] = UNITS,  ['u'] = UNITS,
        ['n'] = UNITS,  [':'] = COLONS, [' '] = SPACES, ['\t'] = TABS};
    while (at > start && classes[(guint8)at[-1]] & accepted)
        at--;
    return at;
}

/* The timestamp that ends at `end`. A terminal's log may have put its own before the padding. */
static gboolean parse_timestamp(const char *text, const char *end, Line *line)
{
    const char *start = skip_back(text, end, DIGITS | UNITS);
    const char *clock =
        start > text && start[-1] == ' ' ? skip_back(text, start - 1, DIGITS | COLONS) : start;
    if (rl_timestamp_parse(clock, (gsize)(end - clock), &line->timestamp) &&
        memchr(start, 'm', (gsize)(end - start)))
        start = clock;
    else if (!rl_timestamp_parse(start, (gsize)(end - start), &line->timestamp))
        return FALSE;
    const char *padding = skip_back(text, start, SPACES | TABS);
    line->padded = end - padding >= TIMESTAMP_COLUMNS;
    return line->padded || padding == text;
}

static LineKind parse_line(const char *text, gsize length, Line *line)
{
    const char *end = skip_back(text, text + length, SPACES | TABS);
    const char *separator = rl_find_text(text, length, SEPARATOR);
    if (!separator || !parse_timestamp(text, separator, line)) {
        const gboolean tail_of_call = rl_find_text(text, length, "|-- ") && end - text > 2 &&
                                      end[-1] == ')' && end[-2] == '(';
        const char *digits = skip_back(text, end, DIGITS | UNITS | COLONS);
        const gboolean head_of_call =
            digits < end && digits - text > 3 && skip_back(text, digits, SPACES) == text;
        return tail_of_call || head_of_call ? LINE_BROKEN : LINE_NOISE;
    }
    const char *at = separator + strlen(SEPARATOR);
    if (at >= end)
        return LINE_BROKEN;
    for (line->rank = 0; rl_has_prefix(at, (gsize)(end - at), "|   "); line->rank++)
        at += 4;
    if (rl_has_prefix(at, (gsize)(end - at), "|-- ")) {
        at += 4;
        line->rank++;
    } else if (line->rank > 0) {
        return LINE_BROKEN;
    }
    const gsize rest = (gsize)(end - at);
    const char *brackets =
        rest > 2 && end[-2] == '(' && end[-1] == ')' ? end - 2 : rl_find_text(at, rest, "()");
    if (!brackets || brackets == at || strchr("| -", *at) || rl_find_text(at, rest, SEPARATOR))
        return LINE_BROKEN;
    line->name = at;
    line->name_length = (gsize)(brackets - at);
    return LINE_CALL;
}

static gboolean is_listing_line(const char *text, gsize length)
{
    Line line;
    /* A name in a database could hold such a line, but no console prints record types. */
    return (parse_line(text, length, &line) == LINE_CALL || rl_find_text(text, length, HEADER)) &&
           !memchr(text, '\1', length);
}

static gboolean recognise(const RlInput *input)
{
    return rl_input_any_line(input, is_listing_line);
}

static void parse_command(Listing *listing, const char *text, gsize length)
{
    g_autofree char *line = g_strndup(text, length);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    /* "vivante_profile_parser: …" is a message. */
    if (!words[0] || !g_str_equal(words[0], COMMAND))
        return;
    listing->has_command = TRUE;
    listing->relative = listing->multilevel = listing->tree = FALSE;
    for (char **word = words + 1; *word && !(**word && strchr("|>;&", **word)); word++) {
        if (**word != '-')
            continue;
        const gsize flags = strcspn(*word, "f");
        listing->relative |= memchr(*word, 'r', flags) != NULL;
        listing->multilevel |= memchr(*word, 'm', flags) != NULL;
        listing->tree |= memchr(*word, 't', flags) != NULL;
    }
}

static void add_entry(Listing *listing, const Line *line, guint64 number)
{
    RlBuilder *builder = listing->builder;
    if (listing->entries.length == 0) {
        listing->first_line = number;
        listing->first_padded = line->padded;
    } else if (listing->entries.length == 1 && !listing->first_padded && line->padded &&
               line->timestamp - RL_ITEMS(&listing->entries, Entry)->timestamp > RL_HOUR) {
        /* The log begins in the middle of an absolute timestamp. */
        rl_notice_count(rl_builder_notice(builder, RL_NOTICE_BROKEN_LINE), RL_AT_LINE,
                        listing->first_line);
        listing->entries.length = 0;
        listing->first_padded = TRUE;
    }
    const guint32 function = rl_builder_function(builder, line->name, line->name_length);
    rl_builder_need(builder,
                    RL_APPEND(&listing->entries, Entry, line->timestamp, line->rank, function));
    listing->has_ranks |= line->rank > 0;
}

static void read_lines(Listing *listing, RlInput *input)
{
    RlNotice *further = rl_builder_notice(listing->builder, RL_NOTICE_FURTHER_LISTING);
    gsize length;
    for (const char *text; !listing->builder->error && (text = rl_input_line(input, &length));) {
        Line line;
        const LineKind kind = further->count > 0 ? LINE_NOISE : parse_line(text, length, &line);
        const gboolean begun = listing->entries.length > 0;
        const char *command;
        if (kind == LINE_CALL)
            add_entry(listing, &line, input->line);
        else if (kind == LINE_BROKEN && begun)
            rl_notice_count(rl_builder_notice(listing->builder, RL_NOTICE_BROKEN_LINE), RL_AT_LINE,
                            input->line);
        else if (begun && rl_find_text(text, length, HEADER))
            rl_notice_count(further, RL_AT_LINE, input->line);
        else if (!begun && (command = rl_find_text(text, length, COMMAND)))
            parse_command(listing, command, length - (gsize)(command - text));
    }
}

/* Turns timestamps into start times, one entry after another. */
typedef struct {
    RlListingMode mode;
    gint64 previous;
    guint32 depth;
    gint64 *starts; /* of the latest call at each rank */
} Clock;

static gint64 next_start(Clock *clock, const Entry *entry)
{
    for (; clock->depth <= entry->rank; clock->depth++)
        clock->starts[clock->depth] = clock->previous;
    const gint64 origin = clock->mode == RL_LISTING_ABSOLUTE   ? 0
                          : clock->mode == RL_LISTING_PREVIOUS ? clock->previous
                                                               : clock->starts[entry->rank];
    clock->depth = entry->rank + 1;
    clock->previous = clock->starts[entry->rank] = MIN(origin + entry->timestamp, RL_MAX_TICK);
    return clock->previous;
}

/* A line is shorter than the input's window, and each rank takes four bytes of it. */
static gint64 *new_starts(void)
{
    return g_new0(gint64, RL_INPUT_WINDOW / 4 + 1);
}

static RlListingMode guess_mode(const Listing *listing)
{
    /* A tree was not made without -t: that line only mentioned the utility. */
    if (listing->has_command && (listing->tree || !listing->has_ranks))
        return listing->multilevel && listing->tree ? RL_LISTING_MULTILEVEL
               : listing->relative                  ? RL_LISTING_PREVIOUS
                                                    : RL_LISTING_ABSOLUTE;
    const Entry *entries = listing->entries.data;
    g_autofree gint64 *starts = new_starts();
    Clock clock = {RL_LISTING_MULTILEVEL, 0, 0, starts};
    gboolean ascending = entries[0].timestamp != 0, backward = FALSE, differ = FALSE;
    for (gsize i = 0; i < listing->entries.length; i++) {
        const gint64 previous = clock.previous, start = next_start(&clock, &entries[i]);
        ascending &= i == 0 || entries[i].timestamp >= entries[i - 1].timestamp;
        backward |= start < previous;
        differ |= start != previous + entries[i].timestamp;
    }
    if (ascending || backward)
        return ascending ? RL_LISTING_ABSOLUTE : RL_LISTING_PREVIOUS;
    if (differ)
        rl_notice_count(rl_builder_notice(listing->builder, RL_NOTICE_LISTING_GUESS), RL_AT_LINE,
                        listing->first_line);
    return RL_LISTING_MULTILEVEL;
}

static void build(const Listing *listing, RlListingMode mode)
{
    RlBuilder *builder = listing->builder;
    g_autofree gint64 *starts = new_starts();
    Clock clock = {mode, 0, 0, starts};
    for (gsize i = 0; i < listing->entries.length && !builder->error; i++) {
        const Entry *entry = &RL_ITEMS(&listing->entries, Entry)[i];
        const gint64 start = next_start(&clock, entry);
        if (start < builder->last_ns)
            rl_notice_count(rl_builder_notice(builder, RL_NOTICE_BACKWARD_TICK), RL_AT_EVENT,
                            i + 1);
        /* A last child ends when the last call inside its parent began; a sibling ends now. */
        while (builder->depth > entry->rank && !builder->error)
            rl_builder_put(builder, builder->depth == entry->rank + 1 ? start : builder->last_ns,
                           RL_LEAVE);
        while (builder->depth < entry->rank && !builder->error) {
            rl_notice_count(rl_builder_notice(builder, RL_NOTICE_MISSING_PARENT), RL_AT_EVENT,
                            i + 1);
            rl_builder_put(builder, start,
                           rl_builder_function(builder, RL_UNNAMED, strlen(RL_UNNAMED)));
        }
        rl_builder_put(builder, start, entry->function);
    }
    while (builder->depth > 0 && !builder->error)
        rl_builder_put(builder, builder->last_ns, RL_LEAVE);
}

static void read_listing(const RlReading *reading)
{
    Listing listing = {.builder = reading->builder};
    rl_builder_begin_track(reading->builder, NULL, FALSE);
    reading->builder->capture->facts->estimated = TRUE;
    read_lines(&listing, reading->input);
    if (listing.entries.length > 0)
        build(&listing,
              reading->listing == RL_LISTING_AUTO ? guess_mode(&listing) : reading->listing);
    if (!listing.has_ranks && !listing.tree)
        *rl_builder_notice(reading->builder, RL_NOTICE_FLAT_LISTING) =
            (RlNotice){listing.entries.length, RL_AT_LINE, listing.first_line, NULL};
    rl_column_clear(&listing.entries);
}

const RlFormat rl_format_listing = {"listing", recognise, read_listing};
