/* What the commands of rankline-cli share. Each command is one function in a file of its own. */
#pragma once

#include <rankline/export/picture.h>

#include "terminal.h"

typedef struct {
    const char *name, *arguments, *summary;
    GStrv argv;
    RlOptions options;
    GStrv files;
    gboolean json, csv;
    char *output, *format, *title, *theme, *weight;
    int width;

    GFile *input;        /* the last one opened; NULL for standard input */
    const char *culprit; /* the file that an error is about */
    int status;          /* on success */
} RlCommand;

/* Beyond RlOptionSets: the shared options that only the command line has. */
enum {
    RL_TAKES_JSON = 16,
    RL_TAKES_CSV = 32,
    RL_TAKES_PICTURE = 64, /* -o, --format, --width, --title, --theme */
    RL_TAKES_WEIGHT = 128,
    RL_TAKES_TWO_FILES = 256,
};

/* `entries` are the command's own, or NULL. */
gboolean rl_command_parse(RlCommand *command, const GOptionEntry *entries, guint takes,
                          GError **error);

/* Loads the n-th file and prints its notes. The caller frees the scene. */
RlScene *rl_command_open(RlCommand *command, guint n, RlSceneParts parts, GError **error);

/* rl_require() of RL_CALLS, for the scene's capture. */
gboolean rl_command_needs_calls(const RlScene *scene, const char *what, GError **error);

/* Standard output, with any progress erased. The caller frees it. */
RlOutput *rl_command_output(void);

gboolean rl_command_print(const RlCommand *command, const RlTable *table, GError **error);

/* Fills in the format, the weight and the picture's size, theme and title from the options. */
gboolean rl_command_prepare_export(const RlCommand *command, RlExportFormat first,
                                   RlExportFormat last, RlExport *export, GError **error);
gboolean rl_command_export(const RlCommand *command, RlExport *export, const RlScene *scene,
                           GError **error);

void rl_command_clear(RlCommand *command);

gboolean rl_command_info(RlCommand *command, GError **error);
gboolean rl_command_findings(RlCommand *command, GError **error);
gboolean rl_command_list(RlCommand *command, GError **error);
gboolean rl_command_stats(RlCommand *command, GError **error);
gboolean rl_command_frames(RlCommand *command, GError **error);
gboolean rl_command_counters(RlCommand *command, GError **error);
gboolean rl_command_diff(RlCommand *command, GError **error);
gboolean rl_command_render(RlCommand *command, GError **error);
gboolean rl_command_convert(RlCommand *command, GError **error);
