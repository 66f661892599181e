core_sources += files(
  'beam.c',
  'evidence.c',
  'call-graph.c',
  'infer.c',
  'numbering.c',
  'steps.c',
  'reading.c',
  'separate.c',
)
