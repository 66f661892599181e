app_sources += files(
  'compare-panel.c',
  'compare-work.c',
  'other-window.c',
  'sides-area.c',
)
