app_sources += files(
  'frames-panel.c',
  'overview-panel.c',
)
