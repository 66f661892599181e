/* The order in which a dataset's tracks are shown until the user arranges them. */
#pragma once

#include <rankline/view/dataset.h>

/* Fills in the dataset's `order`, `idle` and `busiest`: `by_work`, or else as in the file. */
void rl_dataset_order_tracks(RlDataset *data, gboolean by_work, const RlProgress *progress);
