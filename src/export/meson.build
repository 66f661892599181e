render_sources += files('caption.c', 'comparison.c', 'export.c', 'frame-finding.c', 'picture.c', 'range-finding.c', 'report.c', )
