/* A comparison's picture, but for its headline and its small print. */
#pragma once

#include <rankline/export/picture.h>

/* Paints at the origin, and returns its height. It sums up the changes that it leaves out, so only
 * a flame graph can be `cut`. */
int rl_paint_comparison(RlPainter *painter, const RlPicture *picture, int width, gboolean *cut);
