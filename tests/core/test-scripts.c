/* build-aux/run on other systems, which a PATH of stand-ins imitates. */
#include "shell.h"

/* Each stand-in prints its command line, and then runs its second argument. */
#define SYSTEM                                                                                     \
    "mkdir bin build; cp -r \"$G_TEST_SRCDIR/../build-aux\" .;"                                    \
    "for tool in cat dirname env grep id; do ln -s \"$(type -P $tool)\" bin; done;"                \
    "fake() { printf '#!/bin/sh\\necho \"${0##*/} $*\"\\n%s\\n' \"$2\" >$1; chmod +x $1; };"       \
    "fake bin/meson; fake bin/ninja; fake bin/pkg-config; fake bin/apt-get; fake build/rankline;"  \
    "fake bin/sudo 'exec \"$@\"';"
#define RUN "PATH=$PWD/bin build-aux/run capture"

static void test_apt_is_not_debian(gconstpointer script)
{
    g_auto(Run) run = run_shell(script);
    g_assert_cmpint(run.status, ==, 0);
    assert_contains(run.err, "This is not Debian");
    assert_contains(run.err, " libyajl-dev ");
    g_assert_null(strstr(run.out, "apt-get"));
    assert_contains(run.out, "meson setup");
    assert_contains(run.out, " runnable\nrankline capture\n");
}

static void test_debian_without_gtk_4(void)
{
    g_auto(Run) run = run_shell(
        SYSTEM
        "fake bin/dpkg-query 'case $4 in libgtk-4-dev | libyajl-dev) ;; *) echo install ok installed; esac';"
        "fake bin/apt-cache '[ $2 = libgtk-4-dev ] || echo Package: $2'; fake bin/pkg-config false;" RUN);
    assert_contains(run.out, "--no-install-recommends libyajl-dev\n");
    assert_contains(run.err, "no package libgtk-4-dev");
    assert_contains(run.err, "vivante_profile_parser can still be built");
    assert_contains(run.err, "-Dgui=false");
    g_assert_cmpint(run.status, ==, 1);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_data_func("/scripts/apt-without-dpkg", SYSTEM RUN, test_apt_is_not_debian);
    g_test_add_data_func("/scripts/apt-with-an-empty-dpkg", SYSTEM "fake bin/dpkg-query false;" RUN,
                         test_apt_is_not_debian);
    g_test_add_func("/scripts/debian-without-gtk-4", test_debian_without_gtk_4);
    return g_test_run();
}
