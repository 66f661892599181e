core_sources += files(
  'ftrace-read.c',
)
