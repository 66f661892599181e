/* Writes a profile.database of made-up calls, from a seed. */
#include "simulate.h"

#include <rankline/capture/builder.h>

#define BOOT_NS (4211 * RL_SECOND)
#define VSYNC_NS (RL_SECOND / 60)
#define DEEP_RANKS 400U
#define MANY_FUNCTIONS 100000U

const char *const rl_shape_words[] = {"gles", "flat", "wide", "deep", "many", NULL};

/* A call tree in listing order. A step and its children run `least` to `most` times, in `percent`
 * of their caller's runs. */
typedef struct {
    gsize rank;
    const char *name;
    gint64 self_ns;
    guint least, most, percent;
} Step;

#define ONCE 1, 1, 100
#define LOAD_STATE(rank, least, most)                                                              \
    {rank, "gcoHARDWARE_LoadState32", 900, least, most, 100},                                      \
    {                                                                                              \
        (rank) + 1, "gcoBUFFER_Reserve", 600, ONCE                                                 \
    }
#define ALLOCATE(rank)                                                                             \
    {rank, "gcoOS_Allocate", 500, ONCE},                                                           \
    {                                                                                              \
        (rank) + 1, "gcoOS_AllocateMemory", 1500, ONCE                                             \
    }
#define RELEASE(rank)                                                                              \
    {rank, "gcoOS_Free", 400, ONCE},                                                               \
    {                                                                                              \
        (rank) + 1, "gcoOS_FreeMemory", 900, ONCE                                                  \
    }

static const Step start_up[] = {{0, "_ModuleConstructor", 200000, ONCE},
                                {1, "gcoOS_CreateMutex", 3000, 3, 3, 100},
                                ALLOCATE(2),
                                {1, "gcoHAL_ConstructEx", 400000, ONCE},
                                {2, "gcoOS_GetEnv", 4000, 6, 6, 100},
                                {2, "gcoOS_DeviceControl", 1500000, ONCE},
                                {0, "eglInitialize", 300000, ONCE},
                                {1, "gcoOS_LoadLibrary", 40000000, ONCE},
                                {0}};
static const Step clear[] = {
    {0, "glClear", 9000, ONCE}, {1, "gcoSURF_Clear", 60000, ONCE}, LOAD_STATE(2, 2, 2), {0}};
static const Step leak[] = {ALLOCATE(0), {0}};
static const Step draw[] = {{0, "gcoOS_GetDriverTLS", 300, ONCE},
                            {1, "gcoOS_GetTLS", 300, ONCE},
                            {0, "glUniformMatrix4fv", 1200, ONCE},
                            {1, "gcUNIFORM_SetValueF", 2000, ONCE},
                            {0, "glDrawElements", 6000, ONCE},
                            {1, "gcoVERTEXARRAY_Bind", 4000, ONCE},
                            {2, "gcoSTREAM_Upload", 120000, 1, 1, 35},
                            ALLOCATE(3),
                            RELEASE(3),
                            {2, "gcoHARDWARE_SetVertexArray", 3000, ONCE},
                            LOAD_STATE(3, 1, 2),
                            {1, "gcoTEXTURE_BindTexture", 5000, 0, 2, 100},
                            {2, "gcoOS_AcquireMutex", 400, ONCE},
                            LOAD_STATE(2, 1, 1),
                            {2, "gcoOS_ReleaseMutex", 400, ONCE},
                            {1, "gco3D_DrawIndexedPrimitives", 2000, ONCE},
                            {2, "gcoHARDWARE_DrawIndexedPrimitives", 40000, ONCE},
                            {3, "gcoHARDWARE_FlushStates", 9000, ONCE},
                            LOAD_STATE(4, 1, 3),
                            {0}};
static const Step link_program[] = {{0, "glLinkProgram", 100000, ONCE},
                                    {1, "gcLinkShaders", 300000, ONCE},
                                    {2, "gcOptimizeShader", 2500000, 14, 14, 100},
                                    ALLOCATE(3),
                                    RELEASE(3),
                                    {2, "gcLINKTREE_GenerateStates", 9000000, ONCE},
                                    {0}};
static const Step upload_texture[] = {{0, "glTexImage2D", 50000, ONCE},
                                      {1, "gcoSURF_Construct", 90000, ONCE},
                                      ALLOCATE(2),
                                      {1, "gcoTEXTURE_Upload", 30000, ONCE},
                                      {2, "gcoHARDWARE_UploadTexture", 24000000, ONCE},
                                      {0}};
static const Step commit[] = {
    {0, "gcoSURF_Resolve", 40000, ONCE},      {1, "gcoHAL_Commit", 3000, ONCE},
    {2, "gcoHARDWARE_Commit", 5000, ONCE},    {3, "gcoBUFFER_Commit", 4000, ONCE},
    {4, "gcoOS_DeviceControl", 150000, ONCE}, {0}};

static const Step show_buffer[] = {
    {0, "gcoOS_AcquireMutex", 400, ONCE},    {0, "gcoOS_SetDisplayVirtual", 60000, ONCE},
    {0, "gcoOS_ReleaseMutex", 400, ONCE},    {0, "gcoOS_Signal", 1000, ONCE},
    {1, "gcoOS_DeviceControl", 20000, ONCE}, {0}};
static const Step stream_texture[] = {{0, "gcoOS_GetDriverTLS", 300, ONCE},
                                      {1, "gcoOS_GetTLS", 300, ONCE},
                                      {0, "glTexSubImage2D", 20000, ONCE},
                                      {1, "gcoSURF_Lock", 10000, ONCE},
                                      ALLOCATE(2),
                                      {2, "gcoOS_DeviceControl", 300000, ONCE},
                                      {1, "gcoTEXTURE_UploadSub", 8000, ONCE},
                                      {2, "gcoHARDWARE_UploadTexture", 9000000, ONCE},
                                      {0, "glFlush", 2000, 1, 1, 50},
                                      {1, "gcoHAL_Commit", 3000, ONCE},
                                      {2, "gcoHARDWARE_Commit", 5000, ONCE},
                                      {3, "gcoBUFFER_Commit", 4000, ONCE},
                                      {4, "gcoOS_DeviceControl", 150000, ONCE},
                                      {0}};

typedef struct {
    const RlSimulation *simulation;
    RlBuilder *builder;
    GRand *random;
    gint64 now;
    guint64 calls;
} Run;

static guint pick(const Run *run, guint least, guint most)
{
    return least == most ? least : least + g_rand_int(run->random) % (most - least + 1);
}

/* Passes from half to one and a half times `ns`. */
static void spend(Run *run, gint64 ns)
{
    run->now += ns * pick(run, 512, 1536) / 1024;
}

static void record(Run *run, const char *name)
{
    run->calls += name != NULL;
    rl_builder_put(run->builder, run->now - run->now % run->simulation->tick_ns,
                   name ? rl_builder_function(run->builder, name, strlen(name)) : RL_LEAVE);
}

/* Plays the steps of one rank from `step` on. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tables above */
static void play(Run *run, const Step *step)
{
    for (const gsize rank = step->rank; step->name && step->rank >= rank; step++) {
        if (step->rank > rank || (step->percent < 100 && pick(run, 1, 100) > step->percent))
            continue;
        const gint64 self_ns =
            step->self_ns * (g_strcmp0(step->name, run->simulation->slower) == 0 ? 5 : 1);
        for (guint times = pick(run, step->least, step->most); times > 0; times--) {
            record(run, step->name);
            spend(run, self_ns / 2);
            if (step[1].rank > rank)
                play(run, step + 1);
            spend(run, self_ns / 2);
            record(run, NULL);
            run->now += 40;
        }
    }
}

static void simulate_gles(Run *run)
{
    play(run, start_up);
    for (guint frame = 0; run->calls < run->simulation->calls && !rl_builder_error(run->builder);
         frame++) {
        spend(run, 1200 * RL_US);
        play(run, clear);
        if (frame % 5 == 4 && !run->simulation->no_leak)
            play(run, leak);
        if ((frame % 500 == 23 || frame % 500 == 57) && !run->simulation->no_stutter)
            play(run, frame % 500 == 23 ? link_program : upload_texture);
        for (guint objects = pick(run, 24, 32); objects > 0; objects--) {
            spend(run, 50 * RL_US);
            play(run, draw);
        }
        record(run, "eglSwapBuffers");
        play(run, commit);
        record(run, "gcoOS_WaitSignal");
        run->now += VSYNC_NS - run->now % VSYNC_NS;
        record(run, NULL);
        record(run, NULL);
    }
    record(run, "_ModuleDestructor");
}

static void enter_numbered(Run *run, guint number)
{
    static const char *const modules[] = {"gcoOS_", "gcoHAL_", "gcoHARDWARE_", "gcoSURF_", "gl"};
    char name[48];
    *rl_write_decimal(g_stpcpy(g_stpcpy(name, modules[number % G_N_ELEMENTS(modules)]), "Function"),
                      number) = '\0';
    spend(run, 300);
    record(run, name);
}

static void leave_to(Run *run, guint32 depth)
{
    while (rl_builder_depth(run->builder) > depth && !rl_builder_error(run->builder)) {
        spend(run, 300);
        record(run, NULL);
    }
}

static void simulate_shape(Run *run)
{
    const RlShape shape = run->simulation->shape;
    if (shape == RL_SHAPE_WIDE)
        record(run, "main");
    while (run->calls < run->simulation->calls && !rl_builder_error(run->builder)) {
        if (shape == RL_SHAPE_DEEP) {
            for (const guint depth = pick(run, DEEP_RANKS / 2, DEEP_RANKS);
                 rl_builder_depth(run->builder) < depth && !rl_builder_error(run->builder);)
                enter_numbered(run, rl_builder_depth(run->builder) % 60);
            leave_to(run, run->calls < run->simulation->calls ? pick(run, 0, DEEP_RANKS / 2) : 0);
        } else if (shape == RL_SHAPE_MANY) {
            const guint family = pick(run, 0, MANY_FUNCTIONS / 4 - 1);
            for (guint member = 0; member < 4; member++)
                enter_numbered(run, 4 * family + member);
            leave_to(run, 0);
        } else {
            enter_numbered(run, pick(run, 0, 39));
            leave_to(run, shape == RL_SHAPE_WIDE);
        }
    }
}

static void simulate_sleeper(Run *run, gint64 end_ns)
{
    for (record(run, "gcoOS_WaitSignal"); spend(run, VSYNC_NS), run->now < end_ns;
         record(run, "gcoOS_WaitSignal")) {
        record(run, NULL);
        play(run, show_buffer);
    }
}

static void simulate_loader(Run *run, gint64 end_ns)
{
    while (spend(run, 5 * VSYNC_NS), run->now < end_ns - VSYNC_NS)
        play(run, stream_texture);
}

RlCapture *rl_simulate_threads(const RlSimulation *simulation, GError **error)
{
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(simulation->seed);
    RlSimulation fine = *simulation;
    fine.tick_ns = 1;
    Run run = {&fine, builder, random, BOOT_NS, 0};
    rl_builder_begin_track(builder, "main", FALSE);
    simulate_gles(&run);
    const gint64 end_ns = run.now;
    for (RlSimulatedThread thread = RL_SIMULATED_SLEEPER; thread < RL_N_SIMULATED; thread++) {
        const gboolean sleeps = thread == RL_SIMULATED_SLEEPER;
        rl_builder_begin_track(builder, sleeps ? "sleeper" : "loader", FALSE);
        run.now = BOOT_NS;
        spend(&run, 50 * RL_MS);
        if (sleeps ? simulation->sleeper : simulation->loader)
            (sleeps ? simulate_sleeper : simulate_loader)(&run, end_ns);
    }
    return rl_builder_finish(builder, error);
}

RlCapture *rl_simulate(const RlSimulation *simulation, GError **error)
{
    if (simulation->sleeper || simulation->loader || simulation->lost_exits > 0) {
        g_autoptr(RlCapture) truth = rl_simulate_threads(simulation, error);
        return truth ? rl_simulate_mixing(simulation, truth, NULL, error) : NULL;
    }
    g_autoptr(RlBuilder) builder = rl_builder_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(simulation->seed);
    Run run = {simulation, builder, random, BOOT_NS, 0};
    rl_builder_begin_track(builder, NULL, FALSE);
    (simulation->shape == RL_SHAPE_GLES ? simulate_gles : simulate_shape)(&run);
    return rl_builder_finish(builder, error);
}
