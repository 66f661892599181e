/* Rust's names, as each tool leaves them. */
#include "shell.h"

#include "../../src/formats/io/rust-name.h"

static void check(const char *name, const char *expected)
{
    /* What follows the name is not part of it. */
    g_autofree char *line = g_strconcat(name, "0;next", NULL);
    g_autofree char *readable = rl_rust_name(line, strlen(name));
    g_assert_cmpstr(readable, ==, expected);
}

static void test_old_mangling(void)
{
    check("_ZN1r3geo5twice17h5f1c0a9be3d24477E", "r::geo::twice");
    check("_ZN1r3geo5twice17h5f1c0a9be3d24477E.llvm.1234", "r::geo::twice");
    check("_ZN30_$LT$r..Mesh$u20$as$u20$Sh$GT$4area17h5f1c0a9be3d24477E", "<r::Mesh as Sh>::area");
}

static void test_after_another_demangler(void)
{
    check("r::geo::twice::h5f1c0a9be3d24477", "r::geo::twice");
    check("r::hide::h5f1c0a9be3d24477 (.llvm.1234)", "r::hide");
    check("r::main::_$u7b$$u7b$closure$u7d$$u7d$::h5f1c0a9be3d24477", "r::main::{{closure}}");
    check("_$LT$r..Mesh$u20$as$u20$Sh$GT$::area::h5f1c0a9be3d24477", "<r::Mesh as Sh>::area");
    check("<r::Mesh as Sh>::area::h5f1c0a9be3d24477", "<r::Mesh as Sh>::area");
}

static void test_new_mangling(void)
{
    check("_RNvNtCs1234_1r3geo5twice", "r::geo::twice");
    check("_RINvNtCs1234_1r3geo5twicelEB4_", "r::geo::twice");
    check("_RINvC1r5applyFlElE", "r::apply");
    check("_RNvXC1rINtC1r4MeshfENtC1r2Sh4area.llvm.1", "<r::Mesh as r::Sh>::area");
    check("_RNCNvC1r4main0", "r::main::{closure#0}");
}

static void test_other_names(void)
{
    static const char *const names[] = {"",
                                        "main",
                                        "_ZN1a1bEv",
                                        "_RESET",
                                        "_Read",
                                        "a::h12",
                                        "a::hash(int)",
                                        "Main$$Lambda$1",
                                        "::h5f1c0a9be3d24477",
                                        "a::h5f1c0a9be3d244770"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        check(names[i], NULL);
}

/* Each would take years to demangle. */
static void test_cost_is_bounded(void)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    g_autoptr(GString) pairs = g_string_new("_RINvC1r1fTllE");
    /* Each tuple holds the one before it twice. */
    for (gsize i = 0, earlier = strlen("INvC1r1f") - 1; i < 60; i++) {
        const gsize here = pairs->len - strlen("_R") - 1;
        const char high = digits[earlier / 62], low = digits[earlier % 62];
        g_string_append_printf(pairs, "TB%c%c_B%c%c_E", high, low, high, low);
        earlier = here;
    }
    check(g_string_append_c(pairs, 'E')->str, NULL);
    check("_RNvMINvC1r1fFGzzzzzzzzzz_EuEl1g", NULL);
    check("_RNvB_1f", NULL);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/names/old-mangling", test_old_mangling);
    g_test_add_func("/names/after-another-demangler", test_after_another_demangler);
    g_test_add_func("/names/new-mangling", test_new_mangling);
    g_test_add_func("/names/other-names", test_other_names);
    g_test_add_func("/names/bounded-cost", test_cost_is_bounded);
    return g_test_run();
}
