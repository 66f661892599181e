/* The order in which a dataset's tracks are shown until the user arranges them. */
#pragma once

#include <rankline/view/dataset.h>

/* Fills in the dataset's `order`, `idle` and `busiest`. FALSE if it was cancelled. */
gboolean rl_dataset_order_tracks(RlDataset *data, const RlProgress *progress, GError **error);
