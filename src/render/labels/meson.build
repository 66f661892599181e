render_sources += files(
  'between-calls.c',
  'colours.c',
  'labels.c',
  'runs.c',
  'wording.c',
)
