app_sources += files(
  'timeline-input.c',
  'timeline-panel.c',
)
