core_sources += files(
  'beginning.c',
  'codec.c',
  'container.c',
  'file.c',
  'input.c',
  'ordered-writer.c',
  'uuencoded.c',
)
