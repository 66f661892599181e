app_sources += files(
  'finding-card.c',
  'findings-panel.c',
)
