core_sources += files(
  'folded-read.c',
)
