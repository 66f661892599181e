app_sources += files(
  'note-actions.c',
  'note-panel.c',
  'notes-panel.c',
)
