render_sources += files(
  'comparison.c',
  'headline.c',
  'paint-sides.c',
  'sides.c',
  'wording.c',
)
