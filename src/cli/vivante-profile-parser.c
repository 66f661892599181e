/* A drop-in for the Neutrino utility. It uses getopt, because GOption refuses -fFILE and -rtf FILE.
 */
#include <getopt.h>
#include <rankline/formats/load.h>
#include <rankline/formats/write.h>

#include "terminal.h"

enum {
    HELP = 256,
    VERSION
};

static const char *usage(void)
{
    return _(
        "Usage: vivante_profile_parser [-r] [-m] [-h] [-t] [-f FILE]\n"
        "Print the calls in a Vivante driver’s capture.\n\n"
        "  -f FILE    the capture (profile.database; - is standard input)\n"
        "  -t         draw the call tree\n"
        "  -r         relative timestamps: since the previous call\n"
        "  -m         with -t, multi-level timestamps: since the previous sibling or the parent\n"
        "  -h         timestamps in human form, such as 1m0u0n\n"
        "  --help     show this help\n"
        "  --version  show the version\n");
}

/* The heading has the path as given, even in an 8-bit encoding, unless it could drive a terminal.
 */
static gboolean is_legacy_text(const char *path)
{
    for (const char *at = path; *at; at++)
        if (g_ascii_iscntrl(*at))
            return FALSE;
    return !g_utf8_validate(path, -1, NULL);
}

static int print_listing(const char *path, const RlListingStyle *style)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GFile) file = rl_file_for_argument(path);
    g_autoptr(RlCapture) capture =
        rl_load_file(file, RL_LISTING_AUTO, rl_terminal_progress(), &error);
    if (!capture || !rl_terminal_may_list(capture, &error))
        return rl_terminal_fail(error, path);
    rl_terminal_clear();
    rl_terminal_print_notices(capture, path);
    g_autoptr(RlOutput) output = rl_output_open(NULL, NULL, NULL);
    g_autofree char *shown =
        is_legacy_text(path) ? g_strdup(path) : rl_text_safe(path, strlen(path));
    const RlRange whole = rl_range_whole(capture);
    g_string_printf(output->buffer, "Profile DB reading (file: \"%s\"):\n", shown);
    rl_write_listing(output, capture, &whole, style);
    return rl_output_finish(output, &error) ? EXIT_SUCCESS : rl_terminal_fail(error, NULL);
}

int main(int argc, char **argv)
{
    static const struct option long_options[] = {
        {"help", no_argument, NULL, HELP}, {"version", no_argument, NULL, VERSION}, {0}};
    const char *path = "profile.database";
    gboolean relative = FALSE, multilevel = FALSE;
    RlListingStyle style = {.time = {RL_SINCE_BOOT, RL_UNITS_NS}};
    rl_terminal_init("vivante_profile_parser");
    for (int option; (option = getopt_long(argc, argv, "rmhtf:", long_options, NULL)) != -1;) {
        relative |= option == 'r';
        multilevel |= option == 'm';
        style.tree |= option == 't';
        style.time.units = option == 'h' ? RL_UNITS_HUMAN : style.time.units;
        path = option == 'f' ? optarg : path;
        if (option == HELP || option == VERSION) {
            g_print("%s", option == HELP ? usage()
                                         : "vivante_profile_parser (Rankline) " RL_VERSION "\n");
            return EXIT_SUCCESS;
        }
        if (option == '?') {
            g_printerr("%s", usage());
            return EXIT_FAILURE;
        }
    }
    if (optind < argc) {
        g_printerr("vivante_profile_parser: %s\n%s", _("name the capture with -f"), usage());
        return EXIT_FAILURE;
    }
    style.time.since = multilevel && style.tree ? RL_SINCE_SIBLING
                       : relative               ? RL_SINCE_PREVIOUS
                                                : RL_SINCE_BOOT;
    return print_listing(path, &style);
}
