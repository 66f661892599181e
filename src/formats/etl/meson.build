core_sources += files(
  'etl-read.c',
)
