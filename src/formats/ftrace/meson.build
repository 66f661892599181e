core_sources += files(
  'ftrace-jobs.c',
  'ftrace-line.c',
  'ftrace-markers.c',
  'ftrace-read.c',
)
