translations = i18n.gettext('rankline', install: true)
