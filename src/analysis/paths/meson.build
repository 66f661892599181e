core_sources += files(
  'breakdown.c',
  'cause.c',
  'contrast.c',
  'culprit.c',
  'flame.c',
  'outline-choose.c',
  'outline-estimates.c',
  'outline-paths.c',
  'outline-rows.c',
  'outline-text.c',
  'profile.c',
  'stacks.c',
)
