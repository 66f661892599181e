core_sources += files(
  'counter-breakdown.c',
  'counter-edit.c',
  'counter-rules.c',
  'counter-save.c',
  'counters-table.c',
  'counters.c',
  'extent-tree.c',
)
