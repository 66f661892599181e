core_sources += files(
  'lines.c',
  'other-lines.c',
  'stamps.c',
  'terminal.c',
)
