app_sources += files(
  'timeline-input.c',
  'timeline-panel.c',
  'track-heights.c',
  'track-titles.c',
)
