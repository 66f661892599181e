core_sources += files(
  'ftrace-line.c',
  'ftrace-markers.c',
  'ftrace-read.c',
)
