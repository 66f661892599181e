core_sources += files(
  'perf-line.c',
  'perf-read.c',
)
