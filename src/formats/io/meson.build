core_sources += files(
  'beginning.c',
  'codec.c',
  'container.c',
  'file.c',
  'inflate.c',
  'input.c',
  'ordered-writer.c',
  'rust-name.c',
  'uuencoded.c',
)
