core_sources += files(
  'listing-console.c',
  'listing-durations.c',
  'listing-line.c',
  'listing-read.c',
  'listing-write.c',
)
