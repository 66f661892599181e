core_sources += files(
  'events.c',
  'nest.c',
  'pair.c',
)
