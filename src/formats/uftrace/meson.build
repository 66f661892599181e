core_sources += files(
  'demangle.c',
  'endings.c',
  'folder.c',
  'held.c',
  'info.c',
  'layouts.c',
  'parts.c',
  'read.c',
  'records.c',
  'schedule.c',
  'symbols.c',
  'tasks.c',
  'thread.c',
)
core_dependencies += meson.get_compiler('c').find_library('iberty', has_headers: 'libiberty/demangle.h')
