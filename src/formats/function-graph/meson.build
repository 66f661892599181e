core_sources += files(
  'graph-line.c',
  'graph-pair.c',
  'graph-place.c',
  'graph-read.c',
  'graph-tasks.c',
)
