render_sources += files(
  'chart.c',
  'overview.c',
)
