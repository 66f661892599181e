<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/rankline/Rankline">
    <file>banners.ui</file>
    <file>call-tree.ui</file>
    <file>calls.ui</file>
    <file>compare.ui</file>
    <file>counter-editor.ui</file>
    <file>counters.ui</file>
    <file>details.ui</file>
    <file>export.ui</file>
    <file>finding.ui</file>
    <file>findings.ui</file>
    <file>flame.ui</file>
    <file>frames.ui</file>
    <file>functions.ui</file>
    <file>hide.ui</file>
    <file>menus.ui</file>
    <file>note.ui</file>
    <file>notes.ui</file>
    <file>outline.ui</file>
    <file>overview.ui</file>
    <file>progress.ui</file>
    <file>search.ui</file>
    <file>shortcuts.ui</file>
    <file>status.ui</file>
    <file>table-view.ui</file>
    <file>timeline.ui</file>
    <file>window.ui</file>
    <file>style.css</file>
    <file>lanterns-example.xz</file>
    <file alias="icons/scalable/apps/org.rankline.Rankline.svg">org.rankline.Rankline.svg</file>
    <file alias="icons/scalable/actions/lower-pane-symbolic.svg">lower-pane-symbolic.svg</file>
    <file alias="icons/scalable/actions/side-pane-symbolic.svg">side-pane-symbolic.svg</file>
  </gresource>
</gresources>
