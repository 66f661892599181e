resources = gnome.compile_resources('resources', 'rankline.gresource.xml',
  source_dir: ['.', '../data', '../tests/data'],
  c_name: 'rl',
  extra_args: '--manual-register',
)
