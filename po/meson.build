if meson.version().version_compare('>= 0.59')
  translations = i18n.gettext('rankline', install: true)
else
  # An older meson compiles the catalogue only to install it, but the build folder needs one too.
  i18n.gettext('rankline', install: true)
  translations = [custom_target('catalogue',
    input: 'ru.po',
    output: 'ru.mo',
    command: [
      'sh', '-c', 'msgfmt -o "$1" "$0" && install -D -m 644 "$1" "$2/ru/LC_MESSAGES/rankline.mo"',
      '@INPUT@', '@OUTPUT@', '@OUTDIR@',
    ],
    build_by_default: true,
  )]
endif
