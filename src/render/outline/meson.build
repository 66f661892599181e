render_sources += files(
  'outline.c',
  'paint-outline.c',
)
