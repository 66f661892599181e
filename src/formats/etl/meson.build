core_sources += files(
  'etl-events.c',
  'etl-lz77.c',
  'etl-read.c',
  'etl-tracks.c',
)
