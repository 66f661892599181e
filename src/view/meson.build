core_sources += files(
  'anchor.c',
  'arrangement-options.c',
  'arrangement.c',
  'axis.c',
  'dataset.c',
  'notes.c',
  'options.c',
  'scene-describe.c',
  'scene-finding.c',
  'scene-parse.c',
  'scene.c',
  'store.c',
)
