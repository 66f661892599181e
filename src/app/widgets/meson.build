app_sources += files(
  'call-columns.c',
  'call-entry.c',
  'call-list.c',
  'call-tree.c',
  'canvas.c',
  'column-view.c',
  'file-dialog.c',
  'shortcuts.c',
  'table-columns.c',
  'table-rows.c',
  'table-view.c',
  'widgets.c',
)
