render_sources += files(
  'comparison.c',
)
