core_sources += files(
  'catch-rates.c',
  'costs.c',
  'spread.c',
)
