/* Reads back the text that vivante_profile_parser prints, as a serial console saves it, and the
 * same from "rankline-cli list" and the call tree.
 *
 * A last child ends when the last call inside its parent begins. Durations, where given, end
 * their calls, but have only three digits. A "# name" line begins a track, and a folded row
 * becomes one call. Relative timestamps do not say when a track began, or how much time a folded
 * row hides.
 *
 * Without the echoed command, timestamps that never fall are absolute, unless they begin at 0
 * and the text is the utility's or is very short. Otherwise they are multi-level, unless that
 * runs time backward. */
#include "formats/reader.h"
#include "listing.h"

#define UTILITY "vivante_profile_parser"
#define CLI "rankline-cli"
/* Relative timestamps are most unlikely to go on this long without a fall. */
#define CONVINCING_RISES 6U
/* They fall about as often as they rise. Absolute ones fall only where another listing begins. */
#define RISES_PER_RESTART 16U

const char *const rl_listing_words[] = {"auto", "absolute", "previous", "multilevel", NULL};

typedef struct {
    gint64 timestamp;
    guint32 function;
    guint32 rank : 29;
    guint32 kind : 3; /* RlLineKind */
} Entry;

typedef struct {
    gsize first, end; /* entries */
    char *name;       /* may be NULL */
} Track;

typedef struct {
    RlBuilder *builder;
    RlArray entries;
    RlArray durations; /* gint64 for each entry, up to the last that has one; else -1 */
    GArray *tracks;
    char *heading; /* what the last line said, if it could name a track */
    guint64 first_line;
    gboolean first_padded;
    RlListingMode commanded; /* by the echoed command line */
    gboolean tree;           /* likewise */
    gboolean has_header, has_ranks, has_units;
} Listing;

static gboolean fits(RlSlice text, gconstpointer unused)
{
    RlLine line;
    rl_line_parse(text.at, text.length, &line);
    /* A name in a database could hold such a line, but no console prints record types. */
    return (rl_line_is_row(&line) || rl_find_text(text.at, text.length, RL_LISTING_HEADER)) &&
           !memchr(text.at, '\1', text.length);
}

static gboolean recognise(const RlInput *input)
{
    return rl_lines_any(input, fits);
}

static gboolean is_argument(const char *word)
{
    return word && !(*word && strchr("|>;&", *word));
}

static void parse_utility_options(Listing *listing, char *const *word)
{
    gboolean relative = FALSE, multilevel = FALSE;
    listing->tree = FALSE;
    for (; is_argument(*word); word++) {
        const gsize flags = **word == '-' ? strcspn(*word, "f") : 0;
        relative |= memchr(*word, 'r', flags) != NULL;
        multilevel |= memchr(*word, 'm', flags) != NULL;
        listing->tree |= memchr(*word, 't', flags) != NULL;
    }
    listing->commanded = multilevel && listing->tree ? RL_LISTING_MULTILEVEL
                         : relative                  ? RL_LISTING_PREVIOUS
                                                     : RL_LISTING_ABSOLUTE;
}

static void parse_list_options(Listing *listing, char *const *word)
{
    listing->commanded = RL_LISTING_ABSOLUTE;
    listing->tree = TRUE;
    for (; is_argument(*word); word++) {
        listing->tree &= !g_str_equal(*word, "--flat");
        if (!g_str_has_prefix(*word, "--timestamps"))
            continue;
        const char *mode = strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1];
        listing->commanded = (RlListingMode)MAX(
            rl_parse_choice("", mode, rl_listing_words, 0, NULL), RL_LISTING_ABSOLUTE);
    }
}

/* Where a command that prints a listing begins, or NULL. "vivante_profile_parser: …" is a message.
 */
static const char *find_command(RlSlice line)
{
    RlSlice rest = line;
    if (rl_slice_skip_past(&rest, UTILITY) && (rest.length == 0 || *rest.at == ' '))
        return rest.at - strlen(UTILITY);
    return rl_find_text(line.at, line.length, CLI " list ");
}

static void parse_command(Listing *listing, const char *command, const char *end)
{
    g_autofree char *line = g_strndup(command, (gsize)(end - command));
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    if (g_str_equal(words[0], UTILITY))
        parse_utility_options(listing, words + 1);
    else
        parse_list_options(listing, words + 2);
}

static Track *track_at(const Listing *listing, guint number)
{
    return &g_array_index(listing->tracks, Track, number);
}

static void add_duration(Listing *listing, gint64 duration)
{
    while (listing->durations.length < listing->entries.length &&
           !rl_builder_error(listing->builder))
        rl_builder_need(
            listing->builder,
            RL_APPEND(&listing->durations, gint64,
                      listing->durations.length + 1 == listing->entries.length ? duration : -1));
}

static void add_entry(Listing *listing, const RlLine *line, guint64 number)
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
        listing->entries.length = listing->durations.length = 0;
        listing->first_padded = TRUE;
        g_array_set_size(listing->tracks, 0);
    }
    if (listing->heading || listing->tracks->len == 0)
        g_array_append_vals(
            listing->tracks,
            &(Track){listing->entries.length, 0, g_steal_pointer(&listing->heading)}, 1);
    if (listing->tracks->len > RL_MAX_TRACKS)
        rl_builder_refuse(builder, _("tracks"), RL_MAX_TRACKS);
    const guint32 function = rl_builder_function(builder, line->name, line->name_length);
    rl_builder_need(builder, RL_APPEND(&listing->entries, Entry, line->timestamp, function,
                                       line->rank & 0x1fffffffU, line->kind & 7U));
    track_at(listing, listing->tracks->len - 1)->end = listing->entries.length;
    if (line->duration >= 0)
        add_duration(listing, line->duration);
    listing->has_ranks |= line->rank > 0;
    listing->has_units |= line->has_unit;
}

/* A root shell's prompt looks the same, so in a log of the utility, which names every track or
 * none, the first track decides. */
static gboolean is_heading(const Listing *listing, const RlLine *line)
{
    return rl_has_prefix(line->text, line->length, RL_TRACK_HEADING) &&
           line->length > strlen(RL_TRACK_HEADING) &&
           (listing->tracks->len == 0 || track_at(listing, 0)->name ||
            (!listing->has_header && listing->commanded == RL_LISTING_AUTO));
}

static RlSkip read_other_line(Listing *listing, const RlLine *line)
{
    const gboolean begun = listing->entries.length > 0;
    const char *command = find_command((RlSlice){line->text, line->length});
    if (line->length > 0)
        g_clear_pointer(&listing->heading, g_free);
    if (rl_find_text(line->text, line->length, RL_LISTING_HEADER)) {
        listing->has_header |= !begun;
        return RL_SKIP_HEADER;
    }
    if (command) {
        if (!begun)
            parse_command(listing, command, line->text + line->length);
        return RL_SKIP_HEADER;
    }
    if (line->kind == RL_LINE_BROKEN && begun)
        return RL_SKIP_DAMAGED;
    if (is_heading(listing, line))
        listing->heading = g_strndup(line->text + strlen(RL_TRACK_HEADING),
                                     line->length - strlen(RL_TRACK_HEADING));
    return RL_SKIP_HARMLESS;
}

static void read_lines(Listing *listing, RlInput *input)
{
    g_autoptr(GString) head = g_string_new(NULL);
    g_auto(RlLines) lines = {0};
    rl_lines_open(&lines, input, fits, NULL);
    RlConsole console = {.lines = &lines, .head = head};
    for (RlLine line; !rl_builder_error(listing->builder) && rl_console_read(&console, &line);) {
        if (!rl_line_is_row(&line))
            rl_lines_skip(&lines, (RlSlice){line.text, line.length},
                          read_other_line(listing, &line));
        else if (rl_lines_use(&lines))
            add_entry(listing, &line, lines.number);
    }
    rl_lines_report(&lines, listing->builder, RL_NOTICE_BROKEN_LINE);
}

/* The entry at which absolute timestamps start again, or 0. */
static gsize find_restart(const Listing *listing)
{
    const Entry *entries = listing->entries.data;
    gsize restart = 0, rises = 0, falls = 0;
    for (gsize i = 1; i < listing->entries.length; i++) {
        rises += entries[i].timestamp > entries[i - 1].timestamp;
        if (entries[i].timestamp < entries[i - 1].timestamp && falls++ == 0)
            restart = i;
    }
    /* After a row that only lost a digit, time goes on from where it was. */
    return restart > 0 && rises >= RISES_PER_RESTART * falls && entries[restart].rank == 0 &&
                   restart + 1 < listing->entries.length &&
                   entries[restart + 1].timestamp < entries[restart - 1].timestamp
               ? restart
               : 0;
}

/* Leaves out a further listing that has no header or command before it. */
static void drop_further_listing(Listing *listing, RlListingMode mode)
{
    /* Where the utility's whole output was logged, the device's clock stepped back. */
    if (listing->tracks->len != 1 || (listing->has_header && listing->commanded != RL_LISTING_AUTO))
        return;
    mode = mode == RL_LISTING_AUTO ? listing->commanded : mode;
    const gsize restart =
        mode == RL_LISTING_AUTO || mode == RL_LISTING_ABSOLUTE ? find_restart(listing) : 0;
    if (restart == 0)
        return;
    listing->entries.length = track_at(listing, 0)->end = restart;
    rl_notice_count(rl_builder_notice(listing->builder, RL_NOTICE_FURTHER_LISTING), RL_AT_EVENT,
                    restart + 1);
}

/* Whether the rows after a repeat spell out its first two rounds. Folded, they never would. */
static gboolean spells_out(const RlNames *names, const Entry *repeat, const Entry *end)
{
    const char *label = rl_names_get(names, repeat->function);
    const char *round = rl_line_repeated(label, strlen(label));
    if (!round)
        return FALSE;
    const char *at = round;
    guint rounds = 0;
    for (const Entry *row = repeat + 1; row < end && row->rank >= repeat->rank; row++) {
        if (row->rank > repeat->rank)
            continue;
        const char *name = rl_names_get(names, row->function);
        at += at == round && *at == '(' && !g_str_equal(at, name);
        if (!g_str_has_prefix(at, name))
            return FALSE;
        at += strlen(name);
        if (g_str_has_prefix(at, ", "))
            at += 2;
        else if ((*at && !g_str_equal(at, ")")) || ++rounds == 2)
            break;
        else
            at = round;
    }
    return rounds == 2;
}

/* Whether this is a row of the call tree that was open when it was copied, so that its calls
 * follow.
 */
static inline gboolean is_open(const Listing *listing, const Entry *row, const Entry *end)
{
    if (row->kind == RL_LINE_CALL || row + 1 == end || row[1].timestamp != row->timestamp)
        return FALSE;
    return row->kind == RL_LINE_GROUP
               ? row[1].rank == row->rank && row[1].kind != RL_LINE_GROUP
               : spells_out(&rl_builder_facts(listing->builder)->functions, row, end);
}

/* Turns timestamps into start times, one entry after another. */
typedef struct {
    RlListingMode mode;
    gint64 previous;
    guint32 depth;
    gint64 *starts; /* of the latest call at each rank */
} Clock;

static inline gint64 next_start(Clock *clock, const Entry *entry)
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

/* A row is shorter than the input's window, and each rank takes four bytes of it. */
static gint64 *new_by_rank(void)
{
    return g_new0(gint64, RL_INPUT_WINDOW / 4 + 1);
}

typedef struct {
    gboolean falls;    /* some timestamp is less than the one before */
    gboolean late;     /* a track's first is not 0 */
    gboolean backward; /* read as multi-level, time runs backward */
    gboolean differ;   /* read so, it is not as when read since the previous call */
    gsize past_zero;   /* timestamps that follow one that is not 0 */
} Evidence;

static void weigh_track(const Listing *listing, const Track *track, gint64 *starts,
                        Evidence *evidence)
{
    const Entry *first = RL_ITEMS(&listing->entries, Entry) + track->first;
    const Entry *end = RL_ITEMS(&listing->entries, Entry) + track->end;
    Clock clock = {RL_LISTING_MULTILEVEL, 0, 0, starts};
    gint64 last = 0;
    evidence->late |= first->timestamp != 0;
    for (const Entry *entry = first; entry < end; entry++) {
        if (is_open(listing, entry, end))
            continue;
        const gint64 previous = clock.previous, start = next_start(&clock, entry);
        evidence->falls |= entry->timestamp < last;
        evidence->past_zero += last != 0;
        evidence->backward |= start < previous;
        evidence->differ |= start != previous + entry->timestamp;
        last = entry->timestamp;
    }
}

static RlListingMode guess_mode(const Listing *listing, gint64 *starts)
{
    /* A tree was not made without -t: that line only mentioned the utility. */
    if (listing->commanded != RL_LISTING_AUTO && (listing->tree || !listing->has_ranks))
        return listing->commanded;
    Evidence evidence = {0};
    for (guint i = 0; i < listing->tracks->len; i++)
        weigh_track(listing, track_at(listing, i), starts, &evidence);
    /* Rankline can count from the capture's start, and by default does. The utility cannot. */
    const gboolean since_start = !evidence.falls && !listing->has_header;
    if ((!evidence.falls && evidence.late) ||
        (since_start && evidence.past_zero >= CONVINCING_RISES))
        return RL_LISTING_ABSOLUTE;
    RlNotice *guess = rl_builder_notice(listing->builder, RL_NOTICE_LISTING_GUESS);
    if (since_start && listing->has_units) {
        if (evidence.past_zero > 0)
            *guess = (RlNotice){1, RL_AT_LINE, listing->first_line,
                                g_strdup(_("read as times since the start"))};
        return RL_LISTING_ABSOLUTE;
    }
    if (evidence.backward)
        return RL_LISTING_PREVIOUS;
    if (evidence.differ || (since_start && evidence.past_zero > 0))
        *guess = (RlNotice){1, RL_AT_LINE, listing->first_line, g_strdup(_("read as multi-level"))};
    return RL_LISTING_MULTILEVEL;
}

/* Leaves the calls of `rank` and deeper, before one that begins at `next`. Where no duration says
 * otherwise, a last child ends when the last call inside its parent began, and a sibling ends now.
 */
static void leave_calls(RlBuilder *builder, const gint64 *ends, guint32 rank, gint64 next)
{
    while (rl_builder_depth(builder) > rank && !rl_builder_error(builder)) {
        const gint64 end = ends[rl_builder_depth(builder) - 1];
        const gboolean sibling = rl_builder_depth(builder) == rank + 1 && next != G_MAXINT64;
        rl_builder_put(builder,
                       end >= 0  ? MIN(end, next)
                       : sibling ? next
                                 : rl_builder_last_ns(builder),
                       RL_LEAVE);
    }
}

static void build_track(const Listing *listing, const Track *track, Clock clock, gint64 *ends)
{
    RlBuilder *builder = listing->builder;
    const Entry *entries = listing->entries.data;
    for (gsize i = track->first; i < track->end && !rl_builder_error(builder); i++) {
        const Entry *entry = &entries[i];
        if (is_open(listing, entry, &entries[track->end]))
            continue;
        const gint64 start = next_start(&clock, entry);
        if (start < rl_builder_last_ns(builder))
            rl_notice_count(rl_builder_notice(builder, RL_NOTICE_BACKWARD_TICK), RL_AT_EVENT,
                            i + 1);
        if (entry->kind != RL_LINE_CALL)
            rl_notice_count(rl_builder_notice(builder, RL_NOTICE_FOLDED_ROWS), RL_AT_EVENT, i + 1);
        leave_calls(builder, ends, entry->rank, start);
        while (rl_builder_depth(builder) < entry->rank && !rl_builder_error(builder)) {
            rl_notice_count(rl_builder_notice(builder, RL_NOTICE_MISSING_PARENT), RL_AT_EVENT,
                            i + 1);
            ends[rl_builder_depth(builder)] = -1;
            rl_builder_put(builder, start,
                           rl_builder_function(builder, RL_UNNAMED, strlen(RL_UNNAMED)));
        }
        const gint64 duration =
            i < listing->durations.length ? RL_ITEMS(&listing->durations, gint64)[i] : -1;
        ends[entry->rank] = duration < 0 ? -1 : MIN(start + duration, RL_MAX_TICK);
        rl_builder_put(builder, start, entry->function);
    }
    leave_calls(builder, ends, 0, G_MAXINT64);
}

static void build(const Listing *listing, RlListingMode mode)
{
    g_autofree gint64 *starts = new_by_rank();
    g_autofree gint64 *ends = new_by_rank();
    mode = mode == RL_LISTING_AUTO ? guess_mode(listing, starts) : mode;
    for (guint i = 0; i < listing->tracks->len && !rl_builder_error(listing->builder); i++) {
        const char *heading = track_at(listing, i)->name ? track_at(listing, i)->name : RL_UNNAMED;
        const gboolean async = g_str_has_suffix(heading, RL_ASYNC_MARK);
        g_autofree char *name =
            g_strndup(heading, strlen(heading) - (async ? strlen(RL_ASYNC_MARK) : 0));
        rl_builder_begin_track(listing->builder, listing->tracks->len > 1 ? name : NULL, async);
        build_track(listing, track_at(listing, i), (Clock){mode, 0, 0, starts}, ends);
    }
}

static void clear_track(gpointer track)
{
    g_free(((Track *)track)->name);
}

static void read_listing(const RlReading *reading)
{
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(Track));
    g_array_set_clear_func(tracks, clear_track);
    Listing listing = {.builder = reading->builder, .tracks = tracks};
    rl_builder_facts(reading->builder)->estimated = TRUE;
    read_lines(&listing, reading->input);
    drop_further_listing(&listing, reading->listing);
    if (!rl_builder_error(reading->builder) && listing.entries.data)
        build(&listing, reading->listing);
    if (!listing.has_ranks && !listing.tree)
        *rl_builder_notice(reading->builder, RL_NOTICE_FLAT_LISTING) =
            (RlNotice){listing.entries.length, RL_AT_LINE, listing.first_line, NULL};
    rl_array_clear(&listing.entries);
    rl_array_clear(&listing.durations);
    g_free(listing.heading);
}

const RlFormat rl_format_listing = {"listing", recognise, read_listing, FALSE};
