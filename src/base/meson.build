core_sources += files(
  'array.c',
  'base.c',
  'bitset.c',
  'digits.c',
  'map.c',
  'memory.c',
  'old-glib.c',
  'output.c',
  'parallel.c',
  'pipeline.c',
  'text.c',
)
