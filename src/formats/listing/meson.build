core_sources += files(
  'listing-durations.c',
  'listing-line.c',
  'listing-read.c',
  'listing-wrap.c',
  'listing-write.c',
)
