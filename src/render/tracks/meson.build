render_sources += files(
  'counter-lane.c',
  'evidence.c',
  'heights.c',
  'lanes.c',
  'layout.c',
  'scroll.c',
  'track-title.c',
)
