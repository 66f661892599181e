core_sources += files(
  'chrome-args.c',
  'chrome-read.c',
  'chrome-tokens.c',
  'chrome-write.c',
)
