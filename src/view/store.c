/* Reads and writes the stored files, of any version up to this one.
 *
 * A view that names a track, a marker or an event that is gone still applies in the rest. In a
 * view of version 1 or 2, a place that is given by record holds only in a database or a listing. */
#include <rankline/view/store.h>

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define VERSION 3
#define NOTE_KEY "note-"
/* No key is in two groups, so a damaged heading need cost nothing: all are read as one. */
#define GROUP "all"

enum {
    ANCHOR,
    TEXT,
    FUNCTION,
    START,
    LISTING,
    N_FIELDS
};

void rl_stored_clear(RlStored *stored)
{
    rl_options_clear(&stored->view);
    g_clear_pointer(&stored->notes, g_array_unref);
    g_clear_pointer(&stored->damage, g_free);
}

static char *path_for(const char *fingerprint, const char *extension)
{
    g_autofree char *name = g_strconcat(fingerprint, extension, NULL);
    return g_build_filename(g_get_user_data_dir(), "rankline", "captures", name, NULL);
}

static guint64 length_in(const char *fingerprint)
{
    const char *dash = strchr(fingerprint, '-');
    return dash ? g_ascii_strtoull(dash + 1, NULL, 10) : 0;
}

gboolean rl_capture_continues(const RlCapture *capture, const char *fingerprint)
{
    const RlFacts *facts = capture->facts;
    const guint64 length = length_in(fingerprint);
    if (length == 0 || length >= length_in(facts->fingerprint))
        return g_str_equal(fingerprint, facts->fingerprint);
    g_autoptr(GBytes) head =
        g_bytes_new_from_bytes(facts->head, 0, (gsize)MIN(length, g_bytes_get_size(facts->head)));
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, head);
    return strncmp(hash, fingerprint, strcspn(fingerprint, "-")) == 0 &&
           strcspn(fingerprint, "-") == strcspn(facts->fingerprint, "-");
}

/* The fingerprint of the longest stored capture that this one continues, or NULL. */
static char *find_earlier(const RlCapture *capture)
{
    g_autofree char *path = path_for("", "");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    char *best = NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *fingerprint = g_strndup(name, strcspn(name, "."));
        if (g_str_has_suffix(name, ".ini") && (!best || length_in(fingerprint) > length_in(best)) &&
            rl_capture_continues(capture, fingerprint)) {
            g_free(best);
            best = g_steal_pointer(&fingerprint);
        }
    }
    return best;
}

/* Version 1 has the notes in one list, as options. Every window must give them the same ids. */
static gboolean migrate_notes(RlStored *stored)
{
    g_auto(GStrv) list = g_steal_pointer(&stored->view.notes);
    gboolean whole = TRUE;
    for (char **written = list; written && *written; written++) {
        g_auto(RlNote) note = {.id = g_compute_checksum_for_string(G_CHECKSUM_SHA1, *written, -1)};
        if (rl_note_parse(*written, &note, NULL))
            rl_notes_put(stored->notes, &note);
        else
            whole = FALSE;
    }
    return whole;
}

static gboolean read_note(GKeyFile *line, const char *key, GArray *notes)
{
    gsize count = 0;
    g_auto(GStrv) fields = g_key_file_get_string_list(line, GROUP, key, &count, NULL);
    if (count <= TEXT)
        return FALSE;
    g_auto(RlNote) note = {.id = g_strdup(key + strlen(NOTE_KEY)),
                           .anchor = g_strdup(fields[ANCHOR])};
    rl_note_set_text(&note, fields[TEXT]);
    if (count == N_FIELDS) {
        note.function = g_strdup(fields[FUNCTION]);
        note.start_ns = CLAMP(g_ascii_strtoll(fields[START], NULL, 10), -RL_MAX_TICK, RL_MAX_TICK);
        note.listing =
            (RlListingMode)MAX(rl_parse_choice("", fields[LISTING], rl_listing_words, 0, NULL), 0);
    }
    rl_notes_put(notes, &note);
    return count == N_FIELDS || count == TEXT + 1;
}

/* GKeyFile refuses a whole file for one bad line, so it gets a line at a time. FALSE for a bad one.
 */
static gboolean read_line(const char *text, RlStored *stored, GKeyFile *rest)
{
    g_autoptr(GKeyFile) line = g_key_file_new();
    g_autofree char *grouped = g_strconcat("[" GROUP "]\n", text, NULL);
    if (!g_key_file_load_from_data(line, grouped, strlen(grouped), G_KEY_FILE_NONE, NULL))
        return FALSE;
    g_auto(GStrv) keys = g_key_file_get_keys(line, GROUP, NULL, NULL);
    if (!keys[0])
        return !*text ||
               g_strv_contains((const char *[]){"[Rankline]", "[View]", "[Notes]", NULL}, text);
    if (g_str_has_prefix(keys[0], NOTE_KEY))
        return read_note(line, keys[0], stored->notes);
    g_autofree char *value = g_key_file_get_value(line, GROUP, keys[0], NULL);
    g_auto(GStrv) values = g_key_file_get_string_list(line, GROUP, keys[0], NULL, NULL);
    /* A bad escape spoils a whole list, unless its backslashes are taken as they stand. */
    g_autoptr(GString) kept = g_string_new(value);
    if (!values)
        g_string_replace(kept, "\\", "\\\\", 0);
    const gboolean known = g_str_equal(keys[0], "version") || rl_options_has_key(keys[0]);
    g_key_file_set_value(rest, GROUP, keys[0], kept->str);
    return values && known;
}

/* `original` gets the file's bytes if any of them are damaged. */
static gboolean read_stored(const char *fingerprint, RlStored *stored, GBytes **original,
                            GError **error)
{
    g_autofree char *path = path_for(fingerprint, ".ini");
    g_autofree char *bytes = NULL;
    g_autoptr(GError) failure = NULL;
    gsize length = 0;
    g_file_get_contents(path, &bytes, &length, &failure);
    g_autofree char *text = g_utf8_make_valid(bytes ? bytes : "", (gssize)length);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GKeyFile) rest = g_key_file_new();
    gboolean whole = g_utf8_validate_len(bytes ? bytes : "", length, NULL);
    stored->notes = rl_notes_new();
    for (char **line = lines; *line; line++)
        whole &= read_line(*line, stored, rest);
    /* Version 1 has all notes on one line, which must not be lost for a fault in its key. */
    for (char **line = lines; !whole && stored->notes->len == 0 && *line &&
                              !g_key_file_has_key(rest, GROUP, "note", NULL);
         line++) {
        const char *list = strchr(*line, '@');
        if (list && strchr(list, '='))
            g_key_file_set_value(rest, GROUP, "note", list);
    }
    stored->version = g_key_file_get_integer(rest, GROUP, "version", NULL);
    if (stored->version > VERSION)
        g_set_error_literal(&failure, RL_ERROR, RL_ERROR_INVALID,
                            _("another version of Rankline wrote it"));
    if (failure && !g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        g_autofree char *name = g_filename_display_name(path);
        rl_fail_invalid(error, _("Notes are not loaded or saved, because %s cannot be read: %s"),
                        name, failure->message);
        g_array_set_size(stored->notes, 0);
        return FALSE;
    }
    rl_options_read(&stored->view, rest, GROUP);
    if (!migrate_notes(stored) || !whole)
        *original = g_bytes_new_take(g_steal_pointer(&bytes), length);
    return TRUE;
}

/* Each damaged state gets a copy of its own, so that a second fault does not erase the first. */
static char *path_for_damaged(const char *fingerprint, GBytes *original)
{
    g_autofree char *extension = g_strdup_printf(".%08x.damaged", g_bytes_hash(original));
    return path_for(fingerprint, extension);
}

/* Whether "@12" is the same record to every release. A database and a listing are lists of
 * records; elsewhere the reader makes them. */
static gboolean keeps_record_numbers(const RlFacts *facts, gboolean grown)
{
    return g_str_equal(facts->format, "database") ||
           (g_str_equal(facts->format, "listing") && !grown);
}

/* A note of version 1 knows only a record's number. It is given a name that no call has, and so is
 * listed but not placed. */
static void unplace_blind_notes(GArray *notes)
{
    for (guint i = 0; i < notes->len; i++) {
        RlNote *note = &g_array_index(notes, RlNote, i);
        if (!note->function)
            note->function = g_strdup("\n");
    }
}

/* Nor does a view know what was at its records. */
static void forget_records(RlOptions *view)
{
    if (view->select && strchr(view->select, '@'))
        g_clear_pointer(&view->select, g_free);
    if ((view->from && *view->from == '@') || (view->to && *view->to == '@')) {
        g_clear_pointer(&view->from, g_free);
        g_clear_pointer(&view->to, g_free);
    }
}

gboolean rl_store_load(const RlCapture *capture, RlStored *stored, GError **error)
{
    const char *own = capture->facts->fingerprint;
    g_autofree char *path = path_for(own, ".ini");
    g_autofree char *earlier = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : find_earlier(capture);
    g_autoptr(GBytes) original = NULL;
    *stored = (RlStored){.inherited = earlier != NULL};
    if (!read_stored(earlier ? earlier : own, stored, &original, error))
        return FALSE;
    if (!keeps_record_numbers(capture->facts, stored->inherited)) {
        unplace_blind_notes(stored->notes);
        if (stored->version < VERSION)
            forget_records(&stored->view);
    }
    if (original) {
        g_autofree char *copy =
            earlier ? path_for(earlier, ".ini") : path_for_damaged(own, original);
        g_autofree char *name = g_filename_display_name(copy);
        stored->damage = g_strdup_printf(
            _("The stored notes are damaged, and some may be garbled or missing. The file is kept as it was in %s."),
            name);
    }
    return TRUE;
}

static void write_note(GKeyFile *file, const RlNote *note)
{
    g_autofree char *key = g_strconcat(NOTE_KEY, note->id, NULL);
    g_autofree char *start = g_strdup_printf("%" G_GINT64_FORMAT, note->start_ns);
    const char *const fields[N_FIELDS] = {note->anchor, note->text, note->function, start,
                                          rl_listing_words[note->listing]};
    g_key_file_set_string_list(file, "Notes", key, fields, note->function ? N_FIELDS : TEXT + 1);
}

static gboolean rewrite(const char *fingerprint, const RlOptions *view, const GArray *edits,
                        GError **error)
{
    g_auto(RlStored) stored = {0};
    g_autoptr(GBytes) original = NULL;
    if (!read_stored(fingerprint, &stored, &original, error))
        return FALSE;
    if (view)
        rl_options_copy(&stored.view, view, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW);
    g_clear_pointer(&stored.view.notes, g_strfreev);
    for (guint i = 0; i < edits->len; i++)
        rl_notes_put(stored.notes, &g_array_index(edits, RlNote, i));
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_integer(file, "Rankline", "version", VERSION);
    rl_options_write(&stored.view, file, "View");
    for (guint i = 0; i < stored.notes->len; i++)
        write_note(file, &g_array_index(stored.notes, RlNote, i));
    g_autofree char *copy = original ? path_for_damaged(fingerprint, original) : NULL;
    g_autofree char *path = path_for(fingerprint, ".ini");
    if ((!copy || g_file_set_contents(copy, g_bytes_get_data(original, NULL),
                                      (gssize)g_bytes_get_size(original), error)) &&
        g_key_file_save_to_file(file, path, error))
        return TRUE;
    g_prefix_error(error, "%s ", _("The notes and the view could not be saved."));
    return FALSE;
}

gboolean rl_store_save(const char *fingerprint, const RlOptions *view, const GArray *edits,
                       GError **error)
{
    g_autofree char *folder = path_for("", "");
    g_mkdir_with_parents(folder, 0700);
    /* Another process may be between its own reading and writing. Without the folder, writing fails
     * and says why. */
    const int lock = g_open(folder, O_RDONLY | O_CLOEXEC, 0);
    while (lock >= 0 && flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    const gboolean saved = rewrite(fingerprint, view, edits, error);
    if (lock >= 0)
        close(lock);
    return saved;
}
