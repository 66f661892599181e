core_sources += files(
  'neutrino-read.c',
)
