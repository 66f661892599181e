render_sources += files(
  'overview.c',
)
