core_sources += files(
  'load.c',
  'recognise.c',
  'unread.c',
)
subdir('io')
subdir('text')
subdir('events')
subdir('chrome')
subdir('database')
subdir('ftrace')
subdir('listing')
subdir('folded')
subdir('function-graph')
subdir('perf')
subdir('perfetto')
subdir('uftrace')
