render_sources += files(
  'caption.c',
  'export.c',
  'page.c',
  'picture.c',
  'report-frames.c',
  'report.c',
)
subdir('compare')
