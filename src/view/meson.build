core_sources += files(
  'axis.c',
  'options.c',
  'scene-describe.c',
  'scene-parse.c',
  'scene.c',
  'store.c',
)
