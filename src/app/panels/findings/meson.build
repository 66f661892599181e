app_sources += files(
  'finding-row.c',
  'findings-panel.c',
)
