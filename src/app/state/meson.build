app_sources += files(
  'actions-filters.c',
  'actions-navigation.c',
  'defer.c',
  'document.c',
  'notebook.c',
  'opening.c',
  'state-dataset.c',
  'state-selection.c',
  'state-view.c',
  'state.c',
  'task-group.c',
)
