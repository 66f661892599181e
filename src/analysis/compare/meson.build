core_sources += files(
  'call.c',
  'callers.c',
  'compare.c',
  'flame.c',
  'gate.c',
  'judge.c',
  'measure.c',
  'paths.c',
  'scenes.c',
  'shares.c',
  'shift.c',
  'table.c',
)
