core_sources += files(
  'flame.c',
  'outline-choose.c',
  'outline-estimates.c',
  'outline-paths.c',
  'outline-rows.c',
  'outline-text.c',
  'stacks.c',
)
