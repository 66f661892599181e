app_sources += files(
  'compare-panel.c',
)
