render_sources += files(
  'colours.c',
  'labels.c',
  'longest.c',
  'paint-labels.c',
  'runs.c',
  'tags.c',
  'wording.c',
)
