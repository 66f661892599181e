core_sources += files(
  'listing-read.c',
  'listing-write.c',
)
