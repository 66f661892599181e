core_sources += files(
  'beam.c',
  'evidence.c',
  'grammar.c',
  'infer.c',
  'numbering.c',
  'passage.c',
  'separate.c',
)
