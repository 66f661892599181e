render_sources += files(
  'caption.c',
  'comparison.c',
  'export.c',
  'page.c',
  'picture.c',
  'report-frames.c',
  'report.c',
)
