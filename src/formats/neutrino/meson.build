core_sources += files(
  'neutrino-read.c',
  'neutrino-threads.c',
)
