core_sources += files(
  'perf-layout.c',
  'perf-line.c',
  'perf-read.c',
)
