/* The words around a picture. */
#pragma once

#include <rankline/export/page.h>

/* The file, the range, the axis and the clock. The caller frees it. */
char *rl_caption_subtitle(const RlPicture *picture);

/* What is not measured, what is hidden, the search and the selection. The caller frees it. */
char *rl_caption_small_print(const RlPage *page, gboolean rows_left_out);
