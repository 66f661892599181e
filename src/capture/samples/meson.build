core_sources += files(
  'sample-events.c',
  'sample-layout.c',
  'sample-set.c',
  'sampling.c',
)
