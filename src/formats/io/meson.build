archive = [
  archive,
  dependency('zlib', include_type: 'system'),
  dependency('liblzma', include_type: 'system'),
  dependency('libzstd', include_type: 'system'),
  cc.find_library('bz2', has_headers: 'bzlib.h'),
]
core_sources += files(
  'codec.c',
  'file.c',
  'input.c',
  'output.c',
  'parts.c',
  'unpack.c',
)
