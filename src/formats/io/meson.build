core_sources += files(
  'codec.c',
  'container.c',
  'file.c',
  'input.c',
  'ordered-writer.c',
  'uuencoded.c',
)
