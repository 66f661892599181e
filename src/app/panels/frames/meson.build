app_sources += files(
  'frame-tooltip.c',
  'frames-panel.c',
  'overview-panel.c',
)
