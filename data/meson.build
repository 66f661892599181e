if get_option('gui')
  schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
endif
