core_sources += files(
  'events.c',
  'loss.c',
  'nest.c',
  'overlap.c',
  'pair.c',
)
