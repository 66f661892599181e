/* The kernel's function_graph text. Each line is parsed, given to its task and paired there. At the
 * end the calls are placed so that they nest, and each keeps its printed duration. */
#pragma once

#include "formats/ftrace/ftrace.h"

/* The kernel prints a negative duration, from CPUs whose clocks differ, as a huge one. */
#define RL_GRAPH_BAD_DURATION (-1)

typedef enum {
    RL_GRAPH_ENTRY,
    RL_GRAPH_WHOLE,
    RL_GRAPH_EXIT,
    RL_GRAPH_COMMENT,
    RL_GRAPH_SWITCH,
    RL_GRAPH_ARROW,
} RlGraphKind;

typedef enum {
    RL_GRAPH_TIME = 1,
    RL_GRAPH_CPU = 2,
    RL_GRAPH_TASK = 4,
    RL_GRAPH_FLAGS = 8,
    RL_GRAPH_DURATION = 16,
    RL_GRAPH_REPORT = 32, /* the columns of trace-cmd report */
} RlGraphColumns;

typedef struct {
    RlSlice name;
    guint32 tid;
} RlGraphThread;

/* What a missing column would give is 0. */
typedef struct {
    RlGraphKind kind;
    guint columns;
    gint64 ns, duration;
    guint16 cut_ns; /* the most that truncating can have taken off the duration */
    guint16 indent;
    guint32 cpu;
    RlGraphThread thread, next; /* a switch has both */
    RlSlice name;               /* of the function, or all of a comment */
    RlSlice args, caller, result;
} RlGraphLine;

/* Each is FALSE unless `text` is such a line: of tracefs, and of trace-cmd report. */
gboolean rl_graph_parse_line(RlSlice text, RlGraphLine *line);
gboolean rl_graph_parse_report(RlSlice text, RlGraphLine *line);

/* What is kept of a line. */
typedef struct {
    gint64 ns, duration;
    guint32 name; /* a function, or one of the comments; RL_NONE for a bare exit */
    guint32 args; /* in the raw arguments, or RL_NONE */
    guint32 order, task;
    guint16 indent, cut_ns;
    guint8 kind;
    guint8 first_on_cpu;
} RlGraphStep;

typedef struct {
    gint64 start, duration; /* the start is a wish: nesting comes first */
    guint32 name, args;
    guint32 descendants; /* they come just before it */
    guint16 indent;
    guint8 unfinished : 1, has_entry : 1;
    guint8 comment : 1; /* no call: without times, this is how a comment finds its place */
} RlGraphCall;

typedef struct {
    char *name;     /* NULL until a line gives it */
    guint32 tid;    /* RL_NONE for what a CPU ran before its first switch */
    guint32 cpu;    /* of that, and of an idle task; else RL_NONE */
    guint32 actual; /* its own number, or that of the task that it turned out to be */
    gboolean active, has_calls;
    guint16 indent;    /* where its next call would be */
    guint16 outermost; /* the least indent so far, once it has calls */
    RlArray open;      /* the pairing's own */
    RlArray calls;     /* RlGraphCall, each after its callees */
    RlArray comments;  /* RlGraphStep, where there are times */
    RlArray instants;  /* RlInstant */
} RlGraphTask;

typedef struct {
    RlEvents events;
    RlMarkers *markers;
    guint columns;
    RlNames comments;
    GString *json; /* of one line's arguments */
    guint8 seen_cpus[RL_MAX_CPUS];

    GPtrArray *tasks;  /* RlGraphTask */
    GPtrArray *active; /* those with steps, in order of their first */
    RlMap task_numbers;
    guint32 running[RL_MAX_CPUS]; /* for each CPU, its task or RL_NONE */
    guint32 n_unknown;            /* CPUs that have lines but no switch yet */
    guint32 switch_cpu;           /* of the latest switch */
    RlArray waiting;              /* RlGraphStep: held while there are such CPUs */

    guint64 n_calls, n_entries;
    guint64 n_on_time, n_off_time; /* calls whose times do, and do not, bear out their duration */
    gint64 spare_moves;

    /* Lines, or 0: where the last CPU's events began, and the last that began inside a call. */
    guint32 all_cpus_from, wrapped_until;
    guint32 first_marker; /* its line, or RL_NONE */
} RlGraph;

void rl_graph_init_tasks(RlGraph *graph);
void rl_graph_clear_tasks(RlGraph *graph);
void rl_graph_switch(RlGraph *graph, const RlGraphLine *line);

/* Finds the task of `line`, and has `step` paired there, now or later. */
void rl_graph_add_step(RlGraph *graph, const RlGraphLine *line, RlGraphStep *step);

/* Pairs the steps that are still held. */
void rl_graph_release_steps(RlGraph *graph);

/* Replaces a task's name by that of its track. */
void rl_graph_name_task(const RlGraph *graph, RlGraphTask *task);

void rl_graph_pair(RlGraph *graph, RlGraphTask *task, const RlGraphStep *step);

/* Ends the task's open calls as unfinished. */
void rl_graph_abandon(RlGraph *graph, RlGraphTask *task);

/* Feeds the task's calls to the builder's current track, and empties it. Without `timed` they lie
 * end to end. The comments among them become instants. */
void rl_graph_place(RlGraph *graph, RlGraphTask *task, gboolean timed);

/* `comment` is a number among the graph's. */
void rl_graph_add_instant(RlGraph *graph, RlGraphTask *task, gint64 ns, guint32 comment);
