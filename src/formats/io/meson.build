core_sources += files(
  'codec.c',
  'file.c',
  'input.c',
  'ordered-writer.c',
  'unpack.c',
)
