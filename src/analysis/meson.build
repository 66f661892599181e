core_sources += files(
  'function-detail.c',
  'gpu-load.c',
  'sampled-totals.c',
  'search.c',
  'stats.c',
  'table-write.c',
  'table.c',
  'totals.c',
)
subdir('compare')
subdir('counters')
subdir('frames')
subdir('paths')
