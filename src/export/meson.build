render_sources += files(
  'breakdown-table.c',
  'caption.c',
  'export.c',
  'page.c',
  'paint-rows.c',
  'picture.c',
  'report-frames.c',
  'report.c',
)
subdir('compare')
