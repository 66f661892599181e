render_sources += files('caption.c', 'comparison.c', 'export.c', 'picture.c', 'report.c', )
