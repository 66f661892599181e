/* Tells the download's libraries where their data lies, as a launcher's environment would.
 *
 * A real environment would reach the browser, the file manager and the recorded program, and has no
 * variable for GTK's translations. So build-aux/bundle links this ahead of libc in each program. */
#include <dlfcn.h>
#include <libintl.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A value that begins with a slash lies in the download. */
static struct {
    const char *name, *value;
} settings[] = {
    {"FONTCONFIG_FILE", "/etc/fonts/fonts.conf"},
    {"FONTCONFIG_PATH", "/etc/fonts"},
    {"GIO_LAUNCH_DESKTOP", "/libexec/gio-launch-desktop"},
    {"GSETTINGS_BACKEND", "keyfile"},
    {"XCURSOR_PATH", "~/.local/share/icons:~/.icons:/usr/share/icons:/usr/share/pixmaps"},
    {"XKB_CONFIG_ROOT", "/share/xkeyboard-config-2"},
    {"XLOCALEDIR", "/share/X11/locale"},
};
static const char *data_folders, *translations, *locales;

static char *from_environment(const char *name)
{
    const size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

static const char *value_or(const char *name, const char *fallback)
{
    const char *value = from_environment(name);
    return value && *value ? value : fallback;
}

static char *join(const char *first, const char *second, const char *third)
{
    char *text;
    if (asprintf(&text, "%s%s%s", first, second, third) < 0)
        abort();
    return text;
}

__attribute__((constructor)) static void find_download(void)
{
    Dl_info library;
    char *root = dladdr(settings, &library) ? realpath(library.dli_fname, NULL) : NULL;
    if (!root)
        abort();
    *strrchr(root, '/') = '\0';
    *strrchr(root, '/') = '\0';
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        if (settings[i].value[0] == '/')
            settings[i].value = join(root, settings[i].value, "");
    /* Ours comes first: the file dialog aborts on the schemas of an older GTK 4. */
    data_folders = join(root, "/share:", value_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share"));
    translations = join(root, "/share/locale", "");
    locales = join(root, "/lib/locale", "");
    free(root);
}

char *getenv(const char *name)
{
    if (data_folders && strcmp(name, "XDG_DATA_DIRS") == 0)
        return (char *)data_folders;
    for (size_t i = 0; data_folders && i < sizeof settings / sizeof *settings; i++)
        if (strcmp(name, settings[i].name) == 0)
            return (char *)value_or(name, settings[i].value);
    return from_environment(name);
}

/* No program of the download is set-user-ID. */
char *secure_getenv(const char *name)
{
    return getenv(name);
}

char *bindtextdomain(const char *domainname, const char *dirname)
{
    char *(*const real)(const char *, const char *) = dlsym(RTLD_NEXT, "bindtextdomain");
    return real(domainname, dirname && translations ? translations : dirname);
}

static bool is_plain(const char *locale)
{
    return strcmp(locale, "C") == 0 || strncmp(locale, "C.", 2) == 0;
}

/* The download's locale stands in for one that the system lacks. */
char *setlocale(int category, const char *locale)
{
    char *(*const real)(int, const char *) = dlsym(RTLD_NEXT, "setlocale");
    char *result = real(category, locale);
    if (category != LC_ALL || !locale || *locale)
        return result;
    /* libc reads LOCPATH for itself. This is the start of main(), so no other thread runs. */
    const char *old = from_environment("LOCPATH");
    setenv("LOCPATH", locales, 1);
    if (!result)
        real(LC_ALL, "");
    if (strcmp(real(LC_CTYPE, NULL), "C") == 0)
        real(LC_CTYPE, "C.UTF-8");
    /* gettext ignores LANGUAGE in the C locale, which is right only where LC_ALL asks for that. */
    const char *asked = value_or("LC_ALL", value_or("LC_MESSAGES", value_or("LANG", "")));
    if (is_plain(real(LC_MESSAGES, NULL)) && !is_plain(value_or("LC_ALL", "")) &&
        strncmp(value_or("LANGUAGE", asked), "ru", 2) == 0)
        real(LC_MESSAGES, "ru_RU.UTF-8");
    if (old)
        setenv("LOCPATH", old, 1);
    else
        unsetenv("LOCPATH");
    return real(LC_ALL, NULL);
}
