core_sources += files(
  'diagnosis.c',
  'frame-cause.c',
  'hot-spots.c',
  'leaks.c',
  'long-calls.c',
  'meanwhile.c',
  'profile.c',
  'slow-frames.c',
  'start-up.c',
  'steady.c',
  'typical.c',
)
