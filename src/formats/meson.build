core_sources += files(
  'load.c',
)
subdir('io')
subdir('events')
subdir('chrome')
subdir('database')
subdir('ftrace')
subdir('listing')
