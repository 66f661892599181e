core_sources += files(
  'frames-table.c',
  'frames.c',
  'late.c',
  'loop.c',
  'typical.c',
)
