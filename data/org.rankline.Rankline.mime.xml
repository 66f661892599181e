<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vivante-profile">
    <comment>Vivante driver call capture</comment>
    <comment xml:lang="ru">Профиль вызовов драйвера Vivante</comment>
    <icon name="org.rankline.Rankline"/>
    <glob pattern="profile.database"/>
    <glob pattern="*_profile.database"/>
  </mime-type>
</mime-info>
