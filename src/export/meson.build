render_sources += files(
  'caption.c',
  'export.c',
  'picture.c',
  'report.c',
)
