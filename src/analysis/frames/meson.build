core_sources += files(
  'frames-table.c',
  'frames.c',
)
