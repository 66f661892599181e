core_sources += files(
  'file.c',
  'input.c',
  'output.c',
  'parts.c',
  'unpack.c',
)
