/* How tracks are named, arranged, sized and scrolled to. */
#include <rankline/view/scene.h>

#include "support.h"

static RlScene *scene_with(RlCapture *capture, const RlOptions *options)
{
    g_autoptr(GError) error = NULL;
    RlScene *scene = rl_scene_new(capture, "test", options, RL_WITH_FRAMES, NULL, &error);
    g_assert_no_error(error);
    return scene;
}

static RlCapture *three_frames(void)
{
    return capture_from("eglSwapBuffers@0 /@1 a@1 /@3 eglSwapBuffers@3 /@9 b@9 /@9 a@9 /@12 "
                        "eglSwapBuffers@12 /@20 a@20 /@21 eglSwapBuffers@21 /@30 b@30 /@31");
}

static void test_selected_frame(void)
{
    g_autoptr(RlCapture) capture = three_frames();
    for (char **hidden = (char *[]){"none", "b", "a", "eglSwapBuffers", NULL}; *hidden; hidden++) {
        g_autoptr(RlScene) scene =
            scene_with(capture, &(RlOptions){.hide = (char *[]){*hidden, NULL}});
        const RlDataset *data = scene->data;
        g_assert_cmpuint(rl_scene_selected_frame(scene), ==, RL_NONE);
        for (guint32 index = 0; index < 3; index++) {
            const RlRange frame = rl_frames_range(data->frames, data->capture, index, index);
            g_auto(RlOptions) stored = {0};
            rl_scene_select_range(scene, &frame);
            g_assert_cmpuint(rl_scene_selected_frame(scene), ==, index);
            rl_scene_describe(scene, FALSE, &stored);
            g_autoptr(RlScene) restored = scene_with(capture, &stored);
            g_assert_cmpuint(rl_scene_selected_frame(restored), ==, index);
        }
        const RlRange two = rl_frames_range(data->frames, data->capture, 0, 1);
        rl_scene_select_range(scene, &two);
        g_assert_cmpuint(rl_scene_selected_frame(scene), ==, RL_NONE);
    }
}

static void test_apply_again(void)
{
    g_autoptr(RlCapture) capture = three_frames();
    g_autoptr(RlScene) scene = scene_with(capture, &(RlOptions){0});
    g_auto(RlOptions) before = {0}, after = {0};
    rl_scene_describe(scene, FALSE, &before);
    g_assert_true(rl_scene_apply(scene,
                                 &(RlOptions){.frame = "2",
                                              .select = "@2",
                                              .highlight = "a",
                                              .at_least = "1ms",
                                              .collapse = (char *[]){"1", NULL}},
                                 NULL));
    g_assert_true(rl_scene_apply(scene, &before, NULL));
    rl_scene_describe(scene, FALSE, &after);
    g_assert_true(rl_options_equal(&before, &after, RL_OPTIONS_SCOPE | RL_OPTIONS_VIEW));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/tracks/selected-frame", test_selected_frame);
    g_test_add_func("/tracks/apply-again", test_apply_again);
    return g_test_run();
}
