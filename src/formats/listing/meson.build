core_sources += files(
  'listing-console.c',
  'listing-line.c',
  'listing-read.c',
  'listing-write.c',
)
