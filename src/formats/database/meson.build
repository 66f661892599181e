core_sources += files(
  'database-read.c',
  'database-scan.c',
  'database-write.c',
  'recording-read.c',
)
