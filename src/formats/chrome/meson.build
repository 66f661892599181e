core_sources += files(
  'chrome-read.c',
  'chrome-tokens.c',
  'chrome-write.c',
)
