/* The table in a comparison's picture. */
#pragma once

#include <rankline/render/painter.h>

#include "wording.h"

/* Paints RlChangeRow under `title` from `top`, and returns the height used. */
int rl_paint_changes(RlPainter *painter, const GArray *rows, const char *title, int top, int width);
