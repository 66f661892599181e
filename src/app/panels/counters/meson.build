app_sources += files(
  'counter-editor.c',
  'counters-panel.c',
  'function-offers.c',
)
