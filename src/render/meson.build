render_sources += files(
  'boxes.c',
  'callouts.c',
  'legend.c',
  'overlays.c',
  'paint-boxes.c',
  'paint-flame.c',
  'paint-text.c',
  'paint-weighted-text.c',
  'painter.c',
  'positions.c',
  'ruler.c',
  'timeline.c',
)
subdir('labels')
subdir('outline')
subdir('frames')
subdir('tracks')
