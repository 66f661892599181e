datadir = get_option('datadir')
commands = ['rankline-cli', 'vivante_profile_parser'] + (get_option('gui') ? ['rankline'] : [])
foreach command : commands
  install_man(command + '.1')
  install_data('rankline.bash', rename: command, install_dir: datadir / 'bash-completion/completions')
endforeach

if get_option('gui') and meson.version().version_compare('>= 1.0')
  schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
  install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
  install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
  install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')

  # The path is absolute because a user's prefix is often not on the desktop's PATH.
  # In Exec these are special even between quotes, and the file's own syntax doubles a backslash.
  quoted = bindir.replace('%', '%%').replace('$', '\\\\$').replace('`', '\\\\`')
  data_files = [i18n.merge_file(
    input: configure_file(input: app_id + '.desktop.in', output: '@PLAINNAME@', configuration: {'bindir': quoted}),
    output: app_id + '.desktop',
    type: 'desktop',
    po_dir: '../po',
    install: true,
    install_dir: datadir / 'applications',
  )]
  data_files += i18n.merge_file(
    input: app_id + '.metainfo.xml.in',
    output: app_id + '.metainfo.xml',
    po_dir: '../po',
    install: true,
    install_dir: datadir / 'metainfo',
  )

  # Only the schemas must be compiled; a desktop that lacks the other tools has no use for them.
  gnome.post_install(
    glib_compile_schemas: true,
    update_desktop_database: find_program('update-desktop-database', required: false).found(),
    update_mime_database: find_program('update-mime-database', required: false).found(),
  )
endif
