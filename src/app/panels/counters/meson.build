app_sources += files(
  'counters-panel.c',
)
