app_sources += files(
  '../flame-area.c',
  'compare-panel.c',
  'compare-work.c',
  'other-window.c',
)
