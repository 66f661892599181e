project('rankline', 'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 0.56',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
i18n = import('i18n')
app_id = 'org.rankline.Rankline'
bindir = get_option('prefix') / get_option('bindir')

# The API versions are pinned, so that newer releases build without warnings and newer functions
# draw one: to Debian 11's, and for the window to Debian 12's.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="rankline"',
  '-DRL_APP_ID="@0@"'.format(app_id),
  '-DRL_VERSION="@0@"'.format(meson.project_version()),
  '-DRL_BINDIR="@0@"'.format(bindir),
  '-DRL_DATADIR="@0@"'.format(get_option('prefix') / get_option('datadir')),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_66',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_66',
  '-Wno-unused-parameter',
  language: 'c',
)
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif
strict = cc.get_supported_arguments(
  '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wold-style-definition',
  '-Wwrite-strings', '-Wformat=2', '-Wno-format-nonliteral', '-Wvla', '-Wundef', '-Wpointer-arith',
  '-Wimplicit-fallthrough', '-Wlogical-op', '-Wduplicated-cond',
)

gio = dependency('gio-unix-2.0', version: '>= 2.66', include_type: 'system')
maths = cc.find_library('m', required: false)
archive = dependency('libarchive', include_type: 'system')
codecs = [
  dependency('libisal', include_type: 'system'),
  dependency('liblzma', include_type: 'system'),
  dependency('libzstd', include_type: 'system'),
  cc.find_library('bz2', has_headers: 'bzlib.h'),
]
yajl = dependency('yajl', version: '>= 2', include_type: 'system')
pango = dependency('pangocairo', include_type: 'system')
if pango.version().version_compare('< 1.48')
  pango = declare_dependency(dependencies: pango, compile_args: ['-include', meson.project_source_root() / 'src/base/old-pango.h'])
endif
cairo = [dependency('cairo-pdf', include_type: 'system'), dependency('cairo-svg', include_type: 'system')]

if get_option('gui')
  gnome = import('gnome')
  gtk4 = dependency('gtk4', version: '>= 4.8', include_type: 'system', required: false)
  if not gtk4.found() or meson.version().version_compare('< 1.0')
    error('The window needs GTK 4.8 and meson 1.0. With -Dgui=false, rankline-cli and vivante_profile_parser build without them.')
  endif
  gtk = declare_dependency(
    dependencies: [gtk4, dependency('glib-2.0', version: '>= 2.74', include_type: 'system')],
    compile_args: [
      '-UGLIB_VERSION_MIN_REQUIRED', '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
      '-UGLIB_VERSION_MAX_ALLOWED', '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
      '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    ],
  )
  subdir('ui')
endif
subdir('po')
subdir('data')
subdir('src')

# The programs lie at the top of the build folder.
programs = [
  executable('vivante_profile_parser', parser_sources, c_args: strict, dependencies: core, install: true),
  executable('rankline-cli', cli_sources, c_args: strict, dependencies: render, install: true),
]
if get_option('gui')
  programs += executable('rankline', 'src/app/main.c', c_args: strict, dependencies: app, install: true)
endif
khronos = get_option('khronos_xml')
has_recorder = import('fs').exists(khronos / 'egl.xml') and not get_option('fuzz')
if has_recorder
  subdir('src/record')
  programs += executable('rankline-record', record_sources,
    c_args: strict,
    link_with: record_library,
    dependencies: record_dependencies,
    override_options: record_options,
    install: true,
    install_rpath: record_folder,
  )
  install_man('data/rankline-record.1')
else
  message('rankline-record is left out. It needs -Dkhronos_xml=FOLDER, with egl.xml, gl.xml and glx.xml.')
endif
simulator = executable('rankline-simulate', 'src/simulate/main.c', c_args: strict, dependencies: simulate)
programs += simulator
example = custom_target('example.database',
  output: 'example.database',
  command: [simulator, '@OUTPUT@'],
  build_by_default: not get_option('fuzz') and not meson.is_cross_build(),
)

headless = find_program('build-aux/headless')
subdir('tests')

# The second condition always holds with the first. It tells meson that newer features are meant.
if get_option('gui') and meson.version().version_compare('>= 1.0')
  # All that running from the build folder needs, without the tests.
  alias_target('runnable', programs, example, schemas, translations[0])
  probes = [
    executable('rankline-probe-core', 'tests/benchmark/probe-core.c', dependencies: [render, yajl], build_by_default: false),
    executable('rankline-probe-window', 'tests/benchmark/probe-window.c', dependencies: app, build_by_default: false),
  ]
  benchmark('targets', headless,
    args: [files('tests/benchmark/benchmark.py'), meson.project_build_root()],
    depends: [programs, probes, schemas, get_variable('record_client', [])],
    timeout: 0,
    verbose: true,
  )
endif
