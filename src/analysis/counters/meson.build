core_sources += files(
  'counter-rules.c',
  'counter-save.c',
  'counters-table.c',
  'counters.c',
  'extent-tree.c',
)
