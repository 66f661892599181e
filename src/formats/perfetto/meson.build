protobuf = dependency('libprotobuf-c', include_type: 'system')
messages = custom_target('messages',
  input: 'trace.proto',
  output: ['trace.pb-c.c', 'trace.pb-c.h'],
  command: [find_program('protoc-c', native: true), '--proto_path=' + meson.current_source_dir(), '--c_out=@OUTDIR@', '@PLAINNAME@'],
)
# A library of its own keeps the generated code out of the strict warnings.
core_dependencies += declare_dependency(
  link_with: static_library('rankline-messages', messages, dependencies: protobuf),
  sources: messages[1],
  dependencies: protobuf,
)
core_sources += files(
  'arena.c',
  'perfetto-args.c',
  'perfetto-clocks.c',
  'perfetto-events.c',
  'perfetto-gpu.c',
  'perfetto-kernel.c',
  'perfetto-notices.c',
  'perfetto-packets.c',
  'perfetto-read.c',
  'perfetto-tracks.c',
  'perfetto-wire.c',
  'perfetto.c',
)
