/* The body of a comparison's picture. */
#pragma once

#include <rankline/export/picture.h>

/* Paints at the origin, returns its height and says whether rows were left out. */
int rl_paint_comparison(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut);
