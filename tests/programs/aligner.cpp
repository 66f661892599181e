// Aligns DNA reads on two worker threads, as a batch job with no frames. Faults:
//   uneven   one job, reached through a lambda, searches for repeats six times
//   lock     a checkpoint holds the table's mutex while it works, and the workers wait
//   growing  each result is ranked against all earlier ones, which takes ever longer
//   leak     the trace of each alignment is never deleted
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>
#include <thread>

#define TRACED [[gnu::noipa]]

namespace genome
{
constexpr uint32_t READS = 160;

[[gnu::always_inline]] inline void compare_bases(uint32_t count)
{
    volatile uint32_t score = 0;
    for (uint32_t i = 0; i < count; i++)
        score = score * 5 % 65521 + i;
}

struct Trace {
    uint8_t steps[256];
};

struct Read {
    TRACED static void trim()
    {
        compare_bases(250000);
    }

    TRACED static Trace *align(uint32_t number)
    {
        compare_bases(350000 + number * 7919 % 200000);
        return new Trace;
    }

    TRACED static void search_repeats()
    {
        compare_bases(50000000);
    }
};

class Table
{
  public:
    TRACED void insert()
    {
        const std::lock_guard guard(mutex);
        rows++;
    }

    TRACED void rank(bool against_all) const
    {
        compare_bases(against_all ? 200000 + rows * 60000 : 200000);
    }

    TRACED void checkpoint()
    {
        const std::lock_guard guard(mutex);
        compare_bases(90000000);
    }

  private:
    std::mutex mutex;
    std::atomic<uint32_t> rows = 0;
};

TRACED void work(std::atomic<uint32_t> &next, const std::function<void(uint32_t)> &job)
{
    for (uint32_t number = next++; number < READS; number = next++)
        job(number);
}
} // namespace genome

int main(int argc, char **argv)
{
    using namespace genome;
    const std::string_view fault = argc > 1 ? argv[1] : "ok";
    const bool uneven = fault == "uneven", growing = fault == "growing", leak = fault == "leak";
    Table table;
    const std::function<void(uint32_t)> job = [&](uint32_t number) {
        Read::trim();
        const Trace *const trace = Read::align(number);
        for (int pass = 0; uneven && number == 131 && pass < 6; pass++)
            Read::search_repeats();
        table.insert();
        table.rank(growing);
        if (!leak)
            delete trace;
    };
    std::atomic<uint32_t> next = 0;
    std::thread first([&] { work(next, job); });
    std::thread second([&] { work(next, job); });
    for (int saved = 0; fault == "lock" && saved < 3; saved++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(60));
        table.checkpoint();
    }
    first.join();
    second.join();
}
