# The recorder runs inside other people's programs, so it is never sanitized. It must be optimised:
# see dlsym() in wrappers.c.
record_options = ['b_sanitize=none', 'optimization=2']
record_dependencies = [dependency('threads'), cc.find_library('dl', required: false), cc.find_library('rt', required: false)]
record_folder = get_option('prefix') / get_option('libdir') / 'rankline'

gl_functions = custom_target('functions.h',
  output: 'functions.h',
  command: [find_program('generate.py'), khronos, '@OUTPUT@'],
)
record_library = shared_library('rankline-record', 'log.c', 'symbols.c', 'wrappers.c', gl_functions,
  c_args: [strict, '-g0'],
  dependencies: record_dependencies,
  gnu_symbol_visibility: 'hidden',
  override_options: record_options,
  install: true,
  install_dir: record_folder,
)
record_sources = files('main.c', 'writer.c')
