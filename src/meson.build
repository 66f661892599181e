headers = include_directories('../include')

core_sources = []
core_dependencies = [gio, maths, archive, codecs, yajl]
subdir('base')
subdir('capture')
subdir('formats')
subdir('analysis')
subdir('findings')
subdir('view')
core_library = static_library('rankline-core', core_sources,
  c_args: strict,
  include_directories: headers,
  dependencies: core_dependencies,
)
# Before glibc 2.34, threads are in a library of their own.
core = declare_dependency(
  link_with: core_library,
  link_args: '-pthread',
  include_directories: headers,
  dependencies: [gio, maths],
)

render_sources = []
subdir('render')
subdir('export')
render_library = static_library('rankline-render', render_sources,
  c_args: strict,
  dependencies: [core, pango, cairo],
)
render = declare_dependency(link_with: render_library, dependencies: [core, pango])

simulate = declare_dependency(
  link_with: static_library('rankline-simulate', 'simulate/mix.c', 'simulate/simulate.c', c_args: strict, dependencies: core),
  include_directories: 'simulate',
  dependencies: core,
)

parser_sources = files('cli/terminal.c', 'cli/vivante-profile-parser.c')
cli_sources = files(
  'cli/command.c', 'cli/counters.c', 'cli/diff.c', 'cli/export.c', 'cli/findings.c', 'cli/frames.c',
  'cli/info.c', 'cli/list.c', 'cli/main.c', 'cli/render.c', 'cli/stats.c', 'cli/terminal.c',
)

if get_option('gui')
  resource_library = static_library('rankline-resources', resources, dependencies: gio)
  subdir('app')
  app_library = static_library('rankline-app',
    app_sources,
    resources[1],
    c_args: strict,
    link_with: resource_library,
    dependencies: [render, simulate, gtk],
  )
  app = declare_dependency(link_with: app_library, include_directories: ['.', 'app'], dependencies: [render, simulate, gtk])
endif
