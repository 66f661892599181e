core_sources += files(
  'codec.c',
  'file.c',
  'input.c',
  'output.c',
  'parts.c',
  'unpack.c',
)
