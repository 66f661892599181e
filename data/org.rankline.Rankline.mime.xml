<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vivante-profile">
    <comment>Vivante driver call capture</comment>
    <comment xml:lang="ru">Профиль вызовов драйвера Vivante</comment>
    <icon name="org.rankline.Rankline"/>
    <glob pattern="profile.database"/>
    <glob pattern="*_profile.database"/>
    <glob pattern="*-excerpt.database"/>
  </mime-type>
  <mime-type type="application/x-rankline-recording">
    <comment>Recording of OpenGL ES calls</comment>
    <comment xml:lang="ru">Запись вызовов OpenGL ES</comment>
    <icon name="org.rankline.Rankline"/>
    <magic>
      <match type="string" offset="0" value="\004RLS"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-chrome-trace+json">
    <comment>Chrome trace</comment>
    <comment xml:lang="ru">Трасса Chrome</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.rankline.Rankline"/>
    <glob pattern="trace.json"/>
    <glob pattern="*.trace.json"/>
    <glob pattern="*-excerpt.json"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <comment xml:lang="ru">Трасса Perfetto</comment>
    <icon name="org.rankline.Rankline"/>
    <glob pattern="*.pftrace"/>
    <glob pattern="*.perfetto-trace"/>
  </mime-type>
  <mime-type type="application/x-ms-etl">
    <comment>Windows event trace</comment>
    <comment xml:lang="ru">Трасса событий Windows</comment>
    <icon name="org.rankline.Rankline"/>
    <glob pattern="*.etl"/>
  </mime-type>
  <mime-type type="text/x-folded-stacks">
    <comment>Folded stacks</comment>
    <comment xml:lang="ru">Свёрнутые стеки</comment>
    <sub-class-of type="text/plain"/>
    <icon name="org.rankline.Rankline"/>
    <glob pattern="*.folded"/>
    <glob pattern="*.collapsed"/>
  </mime-type>
</mime-info>
