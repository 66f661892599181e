render_sources += files(
  'boxes.c',
  'counter-lane.c',
  'lanes.c',
  'layout.c',
  'legend.c',
  'overlays.c',
  'paint-boxes.c',
  'paint-flame.c',
  'paint-text.c',
  'paint-weighted-text.c',
  'painter.c',
  'ruler.c',
  'timeline.c',
)
subdir('labels')
subdir('outline')
subdir('frames')
