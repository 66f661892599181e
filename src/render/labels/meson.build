render_sources += files(
  'between-calls.c',
  'colours.c',
  'labels.c',
  'longest.c',
  'paint-labels.c',
  'runs.c',
  'tags.c',
  'wording.c',
)
