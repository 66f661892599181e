app_sources += files(
  'export-dialog.c',
  'export.c',
)
