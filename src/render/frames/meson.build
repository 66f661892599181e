render_sources += files(
  'chart.c',
  'finding-chart.c',
  'overview.c',
)
