app_sources += files(
  'note-panel.c',
)
