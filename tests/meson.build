exercise = files('fuzz/exercise.c')

if get_option('fuzz')
  foreach format : [
    'chrome-json', 'container', 'database', 'etl', 'folded', 'ftrace', 'function-graph', 'listing', 'perf-script',
    'perfetto', 'rankline-record', 'traceprinter', 'uftrace',
  ]
    executable('fuzz-' + format, 'fuzz/target.c', exercise,
      c_args: format == 'container' ? [] : ['-DFUZZED_FORMAT="@0@"'.format(format)],
      link_args: '-fsanitize=fuzzer',
      dependencies: render,
    )
  endforeach
  subdir_done()
endif

support = declare_dependency(
  link_with: static_library('support', 'support.c', 'found.c', 'naive.c', 'script.c', 'shell.c',
    dependencies: render,
    build_by_default: false,
  ),
  dependencies: [simulate, render],
)

# The recorded programs are built by programs/record. These targets only tell clang-tidy their flags.
foreach name, libraries : {'aquarium': ['egl', 'glesv2', 'x11'], 'lanterns': ['egl', 'glesv2', 'x11'], 'ledger': ['zlib'], 'painters': ['egl', 'glesv2', 'threads'], 'profiler': [], 'sonar': ['zlib'], 'turnstile': ['threads']}
  needed = []
  foreach library : libraries
    needed += dependency(library, required: false, disabler: true, include_type: 'system')
  endforeach
  executable(name, 'programs/@0@.c'.format(name), dependencies: needed, build_by_default: false)
endforeach

# build-aux/cross names a folder of scripts that start the programs under an emulator.
emulated = meson.get_external_property('emulated_programs', '')
variables = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'RL_PROGRAMS': emulated != '' ? emulated : meson.project_build_root(),
  'RL_SAMPLES': meson.project_source_root() / '..' / 'shared',
})
if emulated != ''
  variables.set('RL_EMULATED', '1')
  variables.set('RL_EMULATOR', meson.get_external_property('emulator'))
endif
if get_option('b_sanitize') != 'none'
  variables.set('RL_SANITIZED', '1')
  variables.set('G_SLICE', 'always-malloc')
  variables.set('UBSAN_OPTIONS', 'halt_on_error=1:print_stacktrace=1')
  variables.set('LSAN_OPTIONS', 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp')
endif

suites = {
  'core/analysis': {},
  'core/blame': {},
  'core/commands': {},
  'core/compare': {},
  'core/compare-gate': {},
  'core/compare-paths': {},
  'core/compare-picture': {},
  'core/cost': {},
  'core/counter-rules': {},
  'core/diagnosis': {},
  'core/expert': {},
  'core/findings': {},
  'core/frame-rate': {},
  'core/growth': {},
  'core/hot-spots': {},
  'core/labels': {},
  'core/large': {},
  'core/late-frames': {},
  'core/limits': {},
  'core/loops': {},
  'core/mistakes': {},
  'core/model': {},
  'core/outline': {},
  'core/overview': {},
  'core/page': {},
  'core/render': {},
  'core/report': {},
  'core/sampled-pictures': {},
  'core/samples': {},
  'core/scripts': {},
  'core/spread': {},
  'core/stalls': {},
  'core/store': {},
  'core/stored-notes': {},
  'core/text': {},
  'core/threads': {},
  'core/tracks': {},
  'formats/console': {'dependencies': [archive, codecs]},
  'formats/containers': {'dependencies': [archive, codecs]},
  'formats/database': {},
  'formats/etl': {},
  'formats/exports': {'dependencies': [archive, codecs]},
  'formats/ftrace': {},
  'formats/function-graph': {},
  'formats/fuzz': {'sources': exercise},
  'formats/gpu-jobs': {},
  'formats/listing': {},
  'formats/names': {},
  'formats/neutrino': {},
  'formats/other-files': {},
  'formats/perfetto': {'dependencies': codecs},
  'formats/perfetto-counters': {'dependencies': [archive, codecs]},
  'formats/perfetto-losses': {'dependencies': [archive, codecs]},
  'formats/sampled': {},
  'formats/traces': {},
  'formats/uftrace': {'dependencies': archive},
  'formats/uftrace-damage': {'dependencies': [archive, codecs]},
  'formats/uftrace-options': {'dependencies': [archive, codecs]},
}
if get_option('gui')
  suites += {'window/call-list': {'dependencies': app}, 'window/mime': {'dependencies': app}}
endif
if has_recorder
  subdir('record')
  suites += {'record/record': {'depends': record_helpers}}
endif
# Debian 11's GLib prints a message of several lines as it is, which is not TAP.
protocol = gio.version().version_compare('>= 2.74') ? 'tap' : 'exitcode'
foreach suite, extra : suites
  name = suite.split('/')[1]
  program = executable('test-' + name, '@0@/test-@1@.c'.format(suite.split('/')[0], name), extra.get('sources', []),
    dependencies: [support, extra.get('dependencies', [])],
    build_by_default: false,
  )
  test(name, program, env: variables, depends: [programs, translations[0], extra.get('depends', [])], protocol: protocol, timeout: 300)
endforeach

if get_option('gui')
  test('installed-files', find_program('check-installed-files'), args: meson.project_build_root(), depends: data_files, protocol: 'tap')
  driver = static_library('window-driver', 'window/window-driver.c',
    dependencies: [support, app, dependency('gtk4-x11', include_type: 'system')],
    build_by_default: false,
  )
  foreach name : [
    'lists', 'monkey', 'window', 'window-cards', 'window-compare', 'window-counters', 'window-drop', 'window-findings', 'window-frames', 'window-input',
    'window-memory', 'window-notes', 'window-outline', 'window-preview', 'window-sampled', 'window-small', 'window-tracks', 'window-work',
  ]
    program = executable('test-' + name, 'window/test-@0@.c'.format(name),
      link_with: driver,
      dependencies: [support, app, dependency('gtk4-x11', include_type: 'system')],
      build_by_default: false,
    )
    own = variables
    if name in ['monkey', 'window-drop']
      # GTK's file dialog, clipboard and drops leak. The other suites look for leaks of ours.
      own.set('ASAN_OPTIONS', 'detect_leaks=0')
    endif
    test(name, headless, args: program, env: own, depends: [schemas, translations[0]], protocol: 'tap', timeout: 400, priority: 1)
  endforeach
endif
