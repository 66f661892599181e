<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <enum id="org.rankline.Rankline.Since">
    <value nick="absolute" value="0"/>
    <value nick="start" value="1"/>
    <value nick="previous" value="2"/>
    <value nick="multilevel" value="3"/>
  </enum>
  <enum id="org.rankline.Rankline.Units">
    <value nick="ns" value="0"/>
    <value nick="human" value="1"/>
    <value nick="plain" value="2"/>
  </enum>
  <schema id="org.rankline.Rankline" path="/org/rankline/Rankline/">
    <key name="timestamps" enum="org.rankline.Rankline.Since">
      <default>'start'</default>
      <summary>What timestamps count from</summary>
    </key>
    <key name="units" enum="org.rankline.Rankline.Units">
      <default>'plain'</default>
      <summary>How timestamps are written</summary>
    </key>
    <key name="flat" type="b">
      <default>false</default>
      <summary>Show the calls as a flat list instead of a tree</summary>
    </key>
    <key name="fold" type="b">
      <default>true</default>
      <summary>Fold repeated calls in the tree</summary>
    </key>
    <key name="theme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark colours</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1360, 860)</default>
      <summary>The window’s width and height</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="panes" type="(ii)">
      <default>(560, 340)</default>
      <summary>The timeline’s height in a window of the stored size, and the side pane’s width</summary>
    </key>
    <key name="lower-pane" type="b">
      <default>true</default>
      <summary>Whether the lower pane is shown</summary>
    </key>
    <key name="side-pane" type="b">
      <default>true</default>
      <summary>Whether the side pane is shown</summary>
    </key>
    <key name="recent" type="as">
      <default>[]</default>
      <summary>URIs of the captures opened last</summary>
    </key>
  </schema>
</schemalist>
