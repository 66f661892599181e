core_sources += files(
  'args.c',
  'async.c',
  'build.c',
  'events.c',
  'gpu-queue.c',
  'loss.c',
  'nest.c',
  'overlap.c',
  'pair.c',
  'processes.c',
)
