# These are the same in every build, since the recorder's own library is never sanitized.
plain = {'override_options': ['b_sanitize=none'], 'dependencies': record_dependencies, 'build_by_default': false}
stand_in = shared_library('driver', 'driver.c', c_args: '-DMAKER=1', kwargs: plain)
record_client = executable('client', 'client.c', link_with: stand_in, kwargs: plain)
record_helpers = [
  record_client,
  executable('loader', 'loader.c', kwargs: plain),
  shared_library('other-driver', 'driver.c', c_args: '-DMAKER=2', kwargs: plain),
  shared_library('plugin', 'plugin.c', link_with: stand_in, kwargs: plain),
]
if cc.has_link_argument('-fsanitize=address') and not meson.is_cross_build()
  record_helpers += executable('sanitized-client', 'client.c',
    c_args: '-fsanitize=address', link_args: '-fsanitize=address', link_with: stand_in, kwargs: plain)
endif
