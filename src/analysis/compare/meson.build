core_sources += files(
  'align.c',
  'call.c',
  'callers.c',
  'compare.c',
  'evidence.c',
  'flame.c',
  'gate.c',
  'items.c',
  'judge.c',
  'measure.c',
  'shift.c',
  'table.c',
)
