app_sources = files(
  'application.c',
  'theme.c',
  'viewer.c',
  'window-close.c',
  'window-export.c',
  'window-open.c',
  'window-panes.c',
  'window.c',
)
subdir('state')
subdir('widgets')
subdir('panels')
