/* The words around a picture. */
#pragma once

#include <rankline/export/picture.h>

/* A function's name for a sentence: without templates and parameters. The caller frees it. */
char *rl_caption_name(const char *name);

/* The line under the title: the file, the range, the axis and the clock. The caller frees it. */
char *rl_caption_subtitle(const RlPicture *picture);

/* What is not measured, what is hidden, the search and the selection. The caller frees them. */
GStrv rl_caption_remarks(const RlPicture *picture, gboolean rows_left_out);
