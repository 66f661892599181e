/* The GPU's jobs in ftrace text, and what findings say of a GPU. */
#include <rankline/view/arrangement.h>

#include "found.h"
#include "shell.h"

#define LINE(task, time, event) "  " task " [000] 9." time ": " event "\n"
#define OLD(event, fence) event ": entity=00aa, id=7, fence=" fence ", ring=gfx, job count:0"
#define NEW(event, dev, fence) event ": dev=" dev ", fence=" fence ", ring=gfx_0, job count:0"
#define AMD(event, seqno)                                                                          \
    event ": sched_job=1, timeline=gfx, context=105, seqno=" seqno ", ring_name=ff"

static char *track_names(const RlCapture *capture)
{
    GString *names = g_string_new(NULL);
    for (guint32 i = 0; i < capture->tracks->len; i++)
        g_string_append_printf(names, "%s%s", i ? " | " : "", rl_capture_track(capture, i)->name);
    return g_string_free(names, FALSE);
}

static void assert_jobs(const char *text, const char *tracks, const char *calls,
                        const char *notices)
{
    g_autoptr(RlCapture) capture = load_text(text);
    g_autofree char *names = track_names(capture);
    g_assert_cmpstr(names, ==, tracks);
    assert_outline(capture, RL_MS, calls);
    assert_notices(capture, notices);
}

/* clang-format off */
static void test_scheduler(void)
{
    assert_jobs(LINE("app-4", "000", OLD("drm_sched_job", "0c"))
                LINE("gfx-9", "001", OLD("drm_run_job", "0c"))
                LINE("weston-5", "001", OLD("drm_sched_job", "0d"))
                LINE("gfx-9", "002", OLD("drm_run_job", "0d"))
                LINE("<idle>-0", "005", "drm_sched_process_job: fence=0c signaled")
                LINE("<idle>-0", "006", "drm_sched_process_job: fence=0d signaled")
                LINE("gfx-9", "007", OLD("drm_run_job", "0c"))
                LINE("<idle>-0", "009", "drm_sched_process_job: fence=0c signaled")
                LINE("<idle>-0", "010", "drm_sched_process_job: fence=0e signaled"),
                "GPU gfx | GPU gfx, waiting",
                "app (4)[1,5]weston (5)[5,6](unknown owner)[7,9] | "
                "(queued)[0,1](queued)[1,2](behind other jobs)[2,5]", "");
}

static void test_two_devices(void)
{
    assert_jobs(LINE("app-4", "000", NEW("drm_sched_job_queue", "a", "401:1"))
                LINE("<...>-5", "000", NEW("drm_sched_job_queue", "b", "402:1"))
                LINE("gfx-9", "000", NEW("drm_sched_job_run", "a", "401:1"))
                LINE("gfx-9", "000", NEW("drm_sched_job_run", "b", "402:1"))
                LINE("<idle>-0", "003", "drm_sched_job_done: fence=402:1 signaled")
                LINE("<idle>-0", "004", "drm_sched_job_done: fence=401:1 signaled"),
                "GPU a gfx_0 | GPU b gfx_0", "app (4)[0,4] | thread 5[0,3]", "");
}

static void test_a_job_counts_once(void)
{
    assert_jobs(LINE("app-4", "000", AMD("amdgpu_cs_ioctl", "9"))
                LINE("app-4", "000", OLD("drm_sched_job", "0c"))
                LINE("gfx-9", "000", OLD("drm_run_job", "0c"))
                LINE("gfx-9", "000", AMD("amdgpu_sched_run_job", "9"))
                LINE("<idle>-0", "003", "drm_sched_process_job: fence=0c signaled")
                LINE("<idle>-0", "004", "dma_fence_signaled: driver=drm_sched timeline=gfx context=105 seqno=9"),
                "GPU gfx", "app (4)[0,3]", "");
}

static void test_losses(void)
{
    assert_jobs(LINE("gfx-9", "000", OLD("drm_run_job", "0c"))
                "CPU:0 [LOST 3 EVENTS]\n"
                LINE("<idle>-0", "100", "drm_sched_process_job: fence=0c signaled")
                LINE("gfx-9", "100", OLD("drm_run_job", "0a"))
                LINE("gfx-9", "100", "drm_run_job: entity=00aa, i")
                LINE("gfx-9", "300", OLD("drm_run_job", "0d"))
                LINE("gfx-9", "301", OLD("drm_run_job", "0e"))
                LINE("<idle>-0", "302", "drm_sched_process_job: fence=0d signaled"),
                "GPU gfx", "(unknown owner)[0,2]", "lost-events=1 unfinished-jobs=1 bad-event=1");
}

static void test_jobs_that_hang(void)
{
    assert_jobs(LINE("gfx-9", "000", OLD("drm_run_job", "0c"))
                LINE("<idle>-0", "000", "drm_vblank_event: crtc=1, seq=1")
                LINE("app-4", "000", "tracing_mark_write: S|4|load|1")
                LINE("gfx-9", "001", OLD("drm_run_job", "0c"))
                LINE("<idle>-0", "002", "drm_sched_process_job: fence=0c signaled")
                LINE("<idle>-0", "002", "dma_fence_signaled: driver=i915 timeline=x context=1 seqno=2")
                LINE("gfx-9", "003", OLD("drm_run_job", "0d"))
                LINE("app-4", "900", "tracing_mark_write: F|4|load|1"),
                "4: async load | vblank, CRTC 1 | GPU gfx", "load[0,900] | (unknown owner)[1,2]",
                "unfinished-jobs=2 not-shown=1");
}
/* clang-format on */

static void test_amdgpu_sample(void)
{
    if (!have_samples())
        return;
    assert_prints("f=$RL_SAMPLES/recordings/gpu-queues/gpuvis-amdgpu.report.txt.xz;"
                  "rankline-cli stats $f --csv 2>/dev/null | tail -n +2 | cut -d, -f1-3,8",
                  "\"RenderThread (25155)\",426,1084214850,5159322\n"
                  "\"(behind other jobs)\",426,760555399,3673544\n"
                  "\"(queued)\",639,277198963,1663499\n"
                  "\"amdgpu_cs:0 (1150)\",213,76006548,420101\n"
                  "\"(unknown owner)\",2,82814,59382");
    g_auto(Found) found =
        find_in(load_sample("recordings/gpu-queues", "gpuvis-amdgpu.report.txt.xz", NULL));
    const RlCapture *capture = found.scene->data->capture;
    g_assert_cmpstr(rl_capture_track(capture, 0)->name, ==, "vblank, CRTC 1");
    g_assert_cmpuint(rl_capture_track(capture, 0)->instants.length, ==, 213);
    g_assert_cmpuint(rl_capture_track(capture, 1)->instants.length, ==, 34);
    g_assert_cmpuint(capture->facts->notices[RL_NOTICE_UNFINISHED_JOBS].count, ==, 142);
    g_assert_false(found.findings->judged_times);
    g_autofree char *text = found_text(&found);
    expect_says(text, "^No thread has calls AND NOT No stall AND 49% busy.*1\\.16 s of 2\\.37 s.*"
                      "1\\.08 s, was “RenderThread.*may have been busier");
}

typedef struct {
    const char *task, *ring;
    guint from_ms, to_ms; /* within the late frame */
} Job;

static void append_line(GString *text, const char *task, guint ms, const char *event)
{
    g_string_append_printf(text, "  %s [000] %u.%03u: %s\n", task, 9 + ms / 1000, ms % 1000, event);
}

static void append_job(GString *text, const Job *job, guint start_ms)
{
    g_autofree char *submit = g_strdup_printf("drm_sched_job: fence=0c, ring=%s", job->ring);
    g_autofree char *run = g_strdup_printf("drm_run_job: fence=0c, ring=%s", job->ring);
    append_line(text, job->task, start_ms + job->from_ms, submit);
    append_line(text, "gfx-9", start_ms + job->from_ms, run);
    append_line(text, "<idle>-0", start_ms + job->to_ms,
                "drm_sched_process_job: fence=0c signaled");
}

/* Eighty frames of 16 ms, but the 41st waits for 100 in its swap and has only the given jobs. The
 * frames from `last_job` on have none. */
static GString *write_frames(const Job *jobs, guint last_job)
{
    GString *text = g_string_new(NULL);
    for (guint frame = 0, ms = 0; frame < 80; frame++) {
        append_line(text, "app-4", ms + 2, "tracing_mark_write: B|4|eglSwapBuffers");
        if (frame != 40 && frame < last_job)
            append_job(text, &(Job){"app-4", "gfx", 2, 6}, ms);
        for (const Job *job = jobs; frame == 40 && job->task; job++)
            append_job(text, job, ms);
        append_line(text, "app-4", ms += frame == 40 ? 100 : 16, "tracing_mark_write: E|4");
        append_line(text, "<idle>-0", ms, "drm_vblank_event: crtc=0, seq=1");
    }
    return text;
}

static void expect_of_frames(const Job *jobs, guint last_job, const RlOptions *options,
                             const char *says)
{
    g_autoptr(GString) trace = write_frames(jobs, last_job);
    g_auto(Found) found = find_with(load_string(trace), options);
    g_autofree char *text = found_text(&found);
    expect_says(text, says);
}

static const Job hog[] = {{"miner-7", "gfx", 0, 90}, {"app-4", "gfx", 2, 94}, {0}};

static void test_late_frame(void)
{
    const RlOptions plain = {0};
    expect_of_frames(
        hog, 80, &plain,
        "! Stutter: eglSwapBuffers.*GPU was 94% busy, mostly with “miner \\(7\\)”\\. \\[");
    expect_of_frames(hog, 80, &(RlOptions){.hide = (char *[]){(char *)"miner*", NULL}},
                     "94% busy, mostly with “miner");
    expect_of_frames((Job[]){{0}}, 80, &plain, "! Stutter.*Meanwhile the GPU was idle");
    expect_of_frames((Job[]){{0}}, 30, &plain, "! Stutter AND NOT Meanwhile AND NOT GPU’s load");
    expect_of_frames((Job[]){{"app-4", "gfx", 2, 60}, {0}}, 40, &plain,
                     "! Stutter AND NOT Meanwhile");
    expect_of_frames((Job[]){{"a-1", "x", 0, 30}, {"b-2", "y", 10, 50}, {"c-3", "z", 20, 75}, {0}},
                     80, &plain, "75% busy; the largest part was “a \\(1\\)”");
}

static void test_every_output_has_it(void)
{
    g_autoptr(GString) trace = write_frames(hog, 80);
    g_autofree char *path = test_path("hog.txt", trace);
    g_autofree char *script = g_strdup_printf(
        "rankline-cli export %s -o hog.json; { rankline-cli findings hog.json;"
        "rankline-cli frames %s --explain worst; } | grep -c 'Meanwhile the GPU was 94%%'",
        path, path);
    assert_prints(script, "2");
}

static void test_evidence_and_order(void)
{
    g_autoptr(GString) trace = write_frames(
        (Job[]){{"miner-7", "gfx", 0, 90}, {"app-4", "gfx", 2, 94}, {"app-4", "copy", 95, 96}, {0}},
        80);
    g_auto(Found) found = find_in(load_string(trace));
    const RlDataset *data = found.scene->data;
    g_autoptr(GString) order = g_string_new(NULL);
    for (guint32 i = 0; i < data->capture->tracks->len; i++)
        g_string_append_printf(order, "%s%s; ", data->idle[data->order[i]] ? "idle " : "",
                               rl_capture_track(data->capture, data->order[i])->name);
    g_assert_cmpstr(order->str, ==,
                    "app (4); vblank, CRTC 0; GPU gfx; GPU gfx, waiting; idle GPU copy; ");
    RlCallRef calls[RL_MAX_EVIDENCE];
    rl_scene_set_finding(found.scene, found.all->pdata[0]);
    const guint count = rl_scene_evidence(found.scene, calls);
    g_assert_cmpstr(rl_call_name(data->capture, calls[count - 1]), ==, "miner (7)");
}

/* The recording begins in mid-run, and the GPU is not what holds the frame up. */
static void test_windows_sample(void)
{
    if (!have_samples())
        return;
    g_auto(Found) found = find_in(load_sample("recordings/etl", "gpuvis-steamvr.etl.xz", NULL));
    g_autofree char *text = found_text(&found);
    expect_says(
        text,
        "! Stutter.*Frame 189.*354 ms.*27% busy, mostly with “process 14808” AND NOT Start-up");
    g_assert_cmpuint(((const RlFinding *)found.all->pdata[0])->gpu_job.track, ==, RL_NONE);
    const RlDataset *data = found.scene->data;
    g_assert_cmpstr(rl_capture_track(data->capture, data->order[0])->name, ==, "process 2092");
    g_assert_true(rl_capture_track(data->capture, data->order[1])->gpu);
}

static void test_presents_alone_show_no_start_up(void)
{
    g_auto(Found) found =
        find_in(capture_of_script("`DxgKrnl Present`=0 =700 80*{ `DxgKrnl Present`=0 =16 }"));
    g_autofree char *text = found_text(&found);
    expect_says(text, "! Stutter.*Frame 1 took 700 ms AND NOT Start-up");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/gpu-jobs/scheduler", test_scheduler);
    g_test_add_func("/gpu-jobs/two-devices", test_two_devices);
    g_test_add_func("/gpu-jobs/a-job-counts-once", test_a_job_counts_once);
    g_test_add_func("/gpu-jobs/losses", test_losses);
    g_test_add_func("/gpu-jobs/jobs-that-hang", test_jobs_that_hang);
    g_test_add_func("/gpu-jobs/amdgpu-sample", test_amdgpu_sample);
    g_test_add_func("/gpu-jobs/late-frame", test_late_frame);
    g_test_add_func("/gpu-jobs/every-output-has-it", test_every_output_has_it);
    g_test_add_func("/gpu-jobs/evidence-and-order", test_evidence_and_order);
    g_test_add_func("/gpu-jobs/windows-sample", test_windows_sample);
    g_test_add_func("/gpu-jobs/presents-alone-show-no-start-up",
                    test_presents_alone_show_no_start_up);
    return g_test_run();
}
