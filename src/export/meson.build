render_sources += files(
  'caption.c',
  'comparison.c',
  'export.c',
  'findings-text.c',
  'findings.c',
  'page.c',
  'picture.c',
  'range-finding.c',
  'report-frames.c',
  'report.c',
)
