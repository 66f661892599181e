/* The counters of Perfetto traces, and their GPUs. */
#include "perfetto-script.h"

static void test_counters(void)
{
    check_series(
        START EVENT(1, "9=4 11=8 30=1") EVENT(2, "9=4 11=8 30=2") "1{10=1 13=1}" EVENT(
            3, "9=4 11=8 30=1") EVENT(5, "9=4 11=9 44~0.5") EVENT(4, "9=4 11=9 30=-1")
            EVENT(6, "9=4 11=9 44~nan") EVENT(
                7,
                "9=4 11=6 30=9") "1{10=1 60{1=8 5=7 2'heap' 8{3=3 4=10 5=1}}} 1{10=1 60{1=9 2'load' 8{}}} 1{10=1 60{1=6 2'load' 8{}}}",
        "heap [B] (11): 10@1 30@2 10@3 | load: -1@4 0.5@5 | load #2: 9@7",
        "bad-event=1 no-calls=3");
}

static void test_gpu(void)
{
    const char *interned =
        "1{10=1 13=1 12{24{1=1 2'Queue 0'} 24{1=2 2'Blit'} 24{1=3 2'Surface'}}}"
        "1{10=1 8=1 53{1=0 2=2 13=1 14=2}} 1{10=1 8=0 53{1=1 2=5 13=1 14=3 10=4 6{1'w' 2'8'}}}";
    check(interned, "Surface[0,5]{Blit[1,3]}", "GPU Queue 0", "");
    check_args(interned, "{\"submission_id\": 4, \"w\": \"8\"}");
    check("1{10=1 53{7{2{1'GPU ring'} 3{1'Bin'}}}} 1{10=2 53{7{3{1'Render'}}}}"
          "1{10=1 8=0 53{1=1 2=2 3=0 4=1}} 1{10=1 8=3 53{1=1 2=1 3=5 17'Own'}}",
          "Render[0,2] | Own[3,4]", "GPU ring | GPU queue 5", "");
    check_series("1{10=1 52{1{1{1=1 2'Busy' 7=37} 1{1=2 2'Read' 7=7 8=22}}}}"
                 "1{10=1 8=10 52{2{1=1 2=0}}} 1{10=1 8=20 52{2{1=1 3~50} 2{1=2 2=4} 2{1=3 2=1}}}"
                 "1{10=1 8=30 52{2{1=1 2=70}}}"
                 "1{10=2 13=1 8=5 12{47{1=1 2{1{1=1 2'New'}}}} 52{4=1 2{1=1 2=3}}}",
                 "Busy [%]: 0@10 50@10 70@20 | Read [B/s]: 4@20 | New: 3@5",
                 "lost-state=1 no-calls=3");
}

static void test_extra_values(void)
{
    check_series(START "1{10=1 60{1=2 2'heap' 8{}}} 1{10=1 60{1=3 2'uploads' 8{5=1}}}" EVENT(
                     1, "9=1 12=100 12=10 31=2 31=3") EVENT(2, "9=2 12=300 12=10 31=2 31=3")
                     EVENT(3, "9=4 11=3 30=1"),
                 "heap: 100@1 300@2 | uploads: 10@1 20@2 21@3", "");
    check_series(START
                 "1{10=1 59{11{11=7 31=2 45=3}} 60{1=2 8{1=1}}} 1{10=1 60{1=3 2'load' 8{}}}" EVENT(
                     1, "9=1 12=5 46~0.5") EVENT(2, "9=2 46~1 46~2"),
                 "load: 0.5@1 1@2", "not-shown=2");
}

static void test_units_and_direction(void)
{
    check_series(
        "1{10=1 8=1 52{1{1{1=1 2'Clock' 7=15} 1{1=2 2'Read' 7=9 8=22} 1{1=3 2'Work' 7=40}} 2{1=1 2=500} 2{1=2 2=5} 2{1=3 2=1}}}",
        "Clock [MHz]: 500@1 | Read [MB/s]: 5@1 | Work [instructions]: 1@1", "no-calls=3");
    check_series(
        "1{10=1 8=1 52{1{1{1=1 2'Busy' 11=2}} 2{1=1 2=0}}} 1{10=1 8=9 52{2{1=1 2=90}}} 1{10=1 8=10 52{2{1=1 2=0}}}",
        "Busy: 0@1 90@9 0@10", "no-calls=1");
}

static void test_two_gpus(void)
{
    check_series("1{10=1 13=1 12{47{1=1 2{1{1=1 2'Busy'}} 3=0} 47{1=2 2{1{1=1 2'Busy'}} 3=1}}}"
                 "1{10=1 8=1 52{4=1 3=1 2{1=1 2=90}}} 1{10=1 8=2 52{4=2 2{1=1 2=5}}}",
                 "Busy: 90@1 | Busy (GPU 1): 5@2", "no-calls=2");
    check_series("1{10=1 52{1{1{1=1 2'Busy'}}}} 1{10=1 52{3=1 1{1{1=1 2'Heat'}}}}"
                 "1{10=1 8=1 52{2{1=1 2=90}}} 1{10=1 8=2 52{3=1 2{1=1 2=5}}}",
                 "Busy: 90@1 | Heat (GPU 1): 5@2", "no-calls=2");
    check("1{10=1 8=0 53{1=0 2=9 17'a'}} 1{10=1 8=1 53{1=0 2=2 17'b' 11=1}}", "a[0,9] | b[1,3]",
          "GPU queue 0 | GPU queue 0 (GPU 1)", "");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/perfetto-counters/counters", test_counters);
    g_test_add_func("/perfetto-counters/extra-values", test_extra_values);
    g_test_add_func("/perfetto-counters/gpu", test_gpu);
    g_test_add_func("/perfetto-counters/units-and-direction", test_units_and_direction);
    g_test_add_func("/perfetto-counters/two-gpus", test_two_gpus);
    return g_test_run();
}
