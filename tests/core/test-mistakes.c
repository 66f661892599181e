/* The known mistakes of OpenGL ES: when each is named, and when it is not worth it. */
#include "found.h"
#include "shell.h"

#define RUN(frame) "SWAP 80*{ " frame " SWAP~16 }"

static const Threshold thresholds[] = {
    {"frame-share", RUN("glDrawArrays=1 glFinish=@"), "1.55", "1.65",
     "Waiting for the GPU.*Advice: Do not wait"},
    {"budget-share", "SWAP 80*{ glFinish=@ SWAP=0.1 }", "0.32", "0.35", "Advice"},
    {"pre-emption-is-no-cost", RUN("glReadPixels{ =1 @=3 }"), "PRE", "OFF", "Advice"},
    {"the-driver-may-wait", RUN("@/glFinish=5"), "glClear", "draw", "Advice"},
    {"upload", RUN("@=3"), "glBufferData", "glTexImage2D", "Advice: Upload textures"},
    {"slow-update", RUN("20*{ glBufferSubData=@ glDrawArrays=0.01 }"), "0.09", "0.11",
     "Advice: The update may be waiting"},
    {"update-needs-a-draw", RUN("glMapBufferRange=3 @=0.01"), "glClear", "glDrawElements",
     "Advice: The update"},
    {"objects", RUN("glGenBuffers=0.01 glBufferData=3 @=0.01"), "glBindBuffer", "glDeleteBuffers",
     "1 call of glDeleteBuffers\\. With the calls involved, chiefly glBufferData, that takes 3\\.02 ms\\..*Advice: Keep objects"},
    {"draws", RUN("@*glDrawArrays=0.02"), "199", "200", "Too many draws · 4 ms a frame"},
    {"programs", RUN("@*{ glUseProgram=0.1 glDrawArrays=0.01 }"), "19", "20",
     "20 calls of glUseProgram\\. That takes 2 ms\\..*Advice: Sort the draws by program"},
    {"sorted-programs", RUN("30*glUseProgram=0.1 @*glDrawArrays=0.01"), "38", "37",
     "A program for each draw"},
    {"put-off-to-the-draw", RUN("@*{ glUseProgram=0.001 glDrawArrays=0.05 }"), "99", "100",
     "A program for each draw · 5\\.1 ms a frame"},
    {"few-flushes-among-draws", RUN("@*glFlush=0.001 100*glDrawArrays=0.05"), "79", "80",
     "Flushing several times"},
    {"state", RUN("20*{ @*glBindTexture=0.01 glDrawArrays=0.01 }"), "9", "10",
     "Many state changes"},
    {"queries", RUN("10*{ glDrawArrays=0.01 } @*glGetError=0.3"), "7", "8", "Advice: Ask once"},
    {"flushes", RUN("@*glFlush=1"), "2", "3", "Advice: Flush once"},
    {"contexts", RUN("@*eglMakeCurrent=1"), "2", "3", "Advice: Make the context current"},
    {"first-draw", RUN("glDrawArrays=1 [@]glLinkProgram=0.1 [40]glDrawArrays=50"), "38", "39",
     "! Stutter: glDrawArrays.*was made just before.*Advice: A driver compiles"},
    {"most-of-the-cause", RUN("draw=1 [40]load{ =30 glTexImage2D=@ decode=20 }"), "20", "60",
     "! Stutter.*Advice: Upload"},
};

static const Case cases[] = {
    {"start-up-is-the-place", "glLinkProgram=300 glTexImage2D=300 " RUN("glDrawArrays=1"),
     "NOT Advice"},
    {"finish-that-ends-the-frame", "80*{ glDrawArrays=1 glFinish=15 }",
     "inferred from glFinish AND NOT Advice"},
    {"another-cause", RUN("draw=1 [40]{ load=40 glTexImage2D=25 }"),
     "! Stutter: load AND NOT Stutter: load.*Advice"},
    {"compiled-at-once", RUN("glDrawArrays=1 [40]glLinkProgram=50"),
     "Advice: A driver compiles AND NOT just before"},
    {"between-calls", RUN("draw=1 [40]{ =40 glTexImage2D=25 }"),
     "! Stutter: time between calls AND NOT between calls.*Advice"},
    {"a-low-rate-says-it-once", "SWAP 80*{ glDrawArrays=1 glReadPixels=30 SWAP=1 }",
     "! Low frame rate: glReadPixels.*Advice: Do not wait AND NOT Waiting for the GPU"},
    {"two-mistakes", RUN("glReadPixels=3 glTexImage2D=5"),
     "\n· Uploading textures in frames · 5 ms.*\n· Waiting for the GPU · 3 ms.*\n· A typical"},
    {"no-time-counts-twice", RUN("glGenTextures=0.1 glTexImage2D=5 glDeleteTextures=0.1"),
     "Keep objects AND NOT Uploading"},
    {"a-fence-that-paces", RUN("glClientWaitSync=15 glDrawArrays=1"), "NOT Advice"},
    {"a-fence-that-costs-the-rate", "SWAP 80*{ glDrawArrays=1 glClientWaitSync=30 SWAP=1 }",
     "! Low frame rate.*Advice: If the fence"},
    {"one-draw-waits", RUN("glDrawArrays=15 210*glDrawArrays=0.002"), "NOT Advice"},
    {"one-draw-stalls", RUN("210*glDrawArrays=0.002 [40]glDrawArrays=60"),
     "! Stutter AND NOT Advice"},
    {"as-many-draws-but-slower",
     "SWAP 40*{ 210*glDrawArrays=0.002 SWAP~16 } 210*glDrawArrays=0.3 SWAP 40*{ 210*glDrawArrays=0.002 SWAP~16 }",
     "! Stutter AND NOT Advice"},
    {"more-draws", RUN("30*glDrawArrays=0.002 [40]{ 600*glDrawArrays=0.1 }"),
     "! Stutter.*Advice: Batch"},
    {"slow-update-among-quick", RUN("glDrawArrays=0.1 glTexSubImage2D=6 70*glBufferSubData=0.002"),
     "1 call of glTexSubImage2D.*Advice: The update"},
};

static void test_every_output_has_it(void)
{
    assert_prints(
        "f=$G_TEST_SRCDIR/data/lanterns-readback.xz; rankline-cli export $f -o report.html;"
        "{ rankline-cli findings $f | grep '^  Do not wait';"
        "rankline-cli findings $f --json | grep -o '\"advice\": \"Do not wait';"
        "grep -o '<p class=\"advice\">Do not wait' report.html; } | wc -l",
        "3");
}

/* Bytes are overwritten in the middle of a real recording that has no stutter. */
static void test_damage_is_no_fault(void)
{
    assert_prints(
        "xz -dc $G_TEST_SRCDIR/data/lanterns-draws.xz >run;"
        "{ head -c 100000 run; yes | head -c 512; tail -c +100513 run; } >spoilt;"
        "rankline-cli findings spoilt --json 2>/dev/null | grep -o -e '\"fault\": true' -e 'Frames with calls missing'",
        "Frames with calls missing");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_THRESHOLDS("mistakes", thresholds);
    ADD_CASES("mistakes", cases);
    g_test_add_func("/mistakes/every-output-has-it", test_every_output_has_it);
    g_test_add_func("/mistakes/damage-is-no-fault", test_damage_is_no_fault);
    return g_test_run();
}
