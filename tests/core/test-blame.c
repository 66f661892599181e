/* Which path and which thread are blamed for a difference, and how they are named. */
#include "found.h"

#define RUN(frame) "SWAP 60*{ " frame " }"
/* It waits from 469 to 569 ms. */
#define WAITER RUN("draw=5 [30]pthread_mutex_lock=100 SWAP=11")
/* A job whose lambda is slow once. */
#define LAMBDA(name) RUN("pool/`" name "`{ =5 [30]=40 } SWAP=11")
#define UNDER_POOL "! Stutter: (pool|a lambda under pool) "

static const Threshold thresholds[] = {
    {"noise-errors", "TICK=1 job=@", "2", "3", "Costliest path: job"},
    {"named-share", RUN("draw=5 [30]link{ =30 PRE=@ } SWAP=11"), "7.3", "7.7",
     "link took.* [Pp]re-empt"},
    {"preempted-share", RUN("draw{ =5 [30]{ =@ PRE=100 } } SWAP=11"), "9.8", "10.2",
     "! Stutter: draw"},
    {"callee-share", RUN("draw{ shade{ =1 [30]=@ } blend{ =1 [30]=10 } } SWAP=14"), "14.5", "15.5",
     "! Stutter: shade"},
    {"count-factor", "PRE=0.001 " RUN("10*draw=1.2 [30]@*draw=1.2 SWAP=4"), "4", "5",
     "! Stutter.* draw was called"},
    {"rare-share", RUN("1,0,1,0,@*log=0.1 0,1,0,1,1*=0.1 [29]log=30 SWAP~16"), "1", "0",
     "! Stutter.* not usually called"},
    {"ending-share", WAITER " | =509 early=@ | =539 last=30", "49", "51",
     "! Lock contention.*\\[early]"},
    {"one-call-weight", WAITER " | =470 early=@ | =539 last=30", "58", "62",
     "! Lock contention.*\\[early]"},
    {"busy-weight", WAITER " | =469 100*busy=1 | =@ last~569", "543", "545",
     "! Lock contention.*\\[busy]"},
    {"least-evidence", WAITER " | =@ last~569", "564.2", "563.8", "! Lock contention.*\\[last]"},
    {"compared-callers", RUN("one/@/parse{ =1 [30]=40 } two/@/parse=1 SWAP=14"), "a/b/c/d/e/f/g/h",
     "a/b/c/d/e/f/g", "parse .from one"},
    {"max-listed-names", RUN("@/parse{ =1 [30]=40 } SWAP=15"), "a/b/c/d/e/f/g", "a/b/c/d/e/f/g/h",
     "! Stutter.* > … > "},
};

static const Case cases[] = {
    {"holder", WAITER " | =400 save~569",
     "pthread_mutex_lock waited 100 ms for a lock while “t2.*” ran save for 100 ms of that time"},
    {"timer-holds-nobody", WAITER " | 40*usleep=23", "! Stutter: pthread_mutex_lock"},
    {"missed-refresh", RUN("draw{ =12 [30]=7 } SWAP~16"), "! Stutter: draw"},
    {"usual-elsewhere", RUN("draw/upload=5 [30]upload=30 SWAP=11"),
     "upload took 30 ms. It is not usually called from there."},
    {"two-paths-one-name",
     RUN("menu{ text/layout{ measure=1 [20]=40 } } map{ text/layout{ measure=1 [40]=30 } } SWAP=14"),
     "layout .from menu.*\\{20} AND layout .from map.*\\{40}"},
    {"inner-calls", RUN("[30]link{ 14*optimize=3 } SWAP=16"),
     "link took 42 ms.* Most of its time is in 14 calls of optimize."},
    {"recursion", RUN("walk/walk/walk{ =5 [30]=40 } SWAP=11"), "! Stutter: walk .*\\[walk]"},
    {"library-under-own-function",
     RUN("rank/std::sort/std::__introsort_loop{ =5 [30]=40 } SWAP=11"), "! Stutter: rank"},
    {"java-name", RUN("`find(II)V`{ =5 [30]=40 } SWAP=11"),
     "! Stutter: find\\(II\\)V .* find\\(II\\)V took.*\\[find\\(II\\)V]"},
    {"long-name", RUN("`Table<int>::rank(char const*) const`{ =5 [30]=40 } SWAP=11"),
     "! Stutter: Table::rank "},
    {"lambda-clang", LAMBDA("main::$_1::operator()"), UNDER_POOL},
    {"lambda-gcc", LAMBDA("main::{lambda(int)#2}::operator()(int) const"), UNDER_POOL},
    {"lambda-gcc-source", LAMBDA("main()::<lambda(int)>"), UNDER_POOL},
    {"lambda-llvm", LAMBDA("main::'lambda'(int)::operator()(int) const"), UNDER_POOL},
    {"lambda-msvc", LAMBDA("main::<lambda_1>::operator()"), UNDER_POOL},
    {"lambda-java", LAMBDA("Main.lambda$run$0"), UNDER_POOL},
    {"lambda-rust", LAMBDA("app::main::{{closure}}"), UNDER_POOL},
    {"lambda-block", LAMBDA("__main_block_invoke"), UNDER_POOL},
    {"lambda-inlined", LAMBDA("std::_Function_handler::_M_invoke"), UNDER_POOL},
    {"takes-a-lambda", LAMBDA("each<main::{lambda(int)#1}>(main::{lambda(int)#1})"),
     "! Stutter: each "},
};

/* Only the last of the paths with its name also has its caller. */
static void test_most_namesakes(void)
{
    for (guint namesakes = 64; namesakes <= 65; namesakes++) {
        g_autoptr(GString) script = g_string_new("SWAP 20*{ menu/text/parse{ =1 [9]=40 }");
        for (guint i = 1; i < namesakes; i++)
            g_string_append_printf(script, " other%u/parse", i);
        g_string_append(script, " map/text/parse SWAP=15 }");
        g_auto(Found) found = find_in(capture_of_script(script->str));
        expect_says(nth_finding(&found, "slow-frames", 0)->text,
                    namesakes == 64 ? "from menu" : "from text");
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    ADD_THRESHOLDS("blame", thresholds);
    ADD_CASES("blame", cases);
    g_test_add_func("/blame/most-namesakes", test_most_namesakes);
    return g_test_run();
}
