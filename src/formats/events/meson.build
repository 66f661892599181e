core_sources += files(
  'build.c',
  'events.c',
  'loss.c',
  'nest.c',
  'overlap.c',
  'pair.c',
  'processes.c',
)
