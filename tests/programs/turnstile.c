/* Checks the tickets that a reader's thread sends down a pipe, in an epoll loop. It is healthy
 * with "ok", with "idle" (few passengers come) and with "cache" (it keeps the last 48). Faults:
 *   receipts  the receipt of every third passenger is never freed
 *   verify    three tickets are checked online, and the loop sleeps until the answer comes
 *   rekey     it derives a key for seconds, which --force cannot see in a build without -pg */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#define TRACED __attribute__((noinline)) static

enum {
    CACHED = 48,
    TEXT_SIZE = 64
};

static int line[2];
static bool idle;
static char *volatile receipt;
static volatile uint32_t key;

static void *run_reader(void *unused)
{
    for (uint32_t ticket = 1; ticket <= (idle ? 14 : 200); ticket++) {
        usleep(idle ? 40000 + ticket * ticket * 7919 % 19 * 50000 : 12000);
        if (write(line[1], &ticket, sizeof ticket) < 0)
            break;
    }
    close(line[1]);
    return unused;
}

TRACED void derive_key(uint32_t rounds)
{
    for (uint32_t i = 0; i < rounds; i++)
        key = key * 33 % 65521 + i;
}

TRACED void ask_back_office(void)
{
    usleep(280000);
    key = 0;
}

TRACED void remember_ticket(uint32_t ticket)
{
    static char *recent[CACHED];
    char **const slot = &recent[ticket % CACHED];
    if (*slot)
        free(*slot);
    *slot = malloc(TEXT_SIZE);
    if (*slot)
        snprintf(*slot, TEXT_SIZE, "%u", ticket);
}

TRACED void print_receipt(uint32_t ticket, bool forget)
{
    receipt = malloc(TEXT_SIZE);
    if (receipt)
        snprintf(receipt, TEXT_SIZE, "Ticket %u", ticket);
    if (!forget)
        free(receipt);
}

int main(int argc, char **argv)
{
    const char *const fault = argc > 1 ? argv[1] : "ok";
    const bool cache = !strcmp(fault, "cache"), receipts = !strcmp(fault, "receipts");
    const bool verify = !strcmp(fault, "verify"), rekey = !strcmp(fault, "rekey");
    idle = !strcmp(fault, "idle");
    const int events = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    pthread_t reader;
    if (pipe(line) || epoll_ctl(events, EPOLL_CTL_ADD, line[0], &event) ||
        pthread_create(&reader, NULL, run_reader, NULL))
        return 1;
    uint32_t ticket = 0;
    while (epoll_wait(events, &event, 1, -1) > 0 && read(line[0], &ticket, sizeof ticket) > 0) {
        derive_key(rekey && ticket == 120 ? 700000000 : 60000);
        if (verify && (ticket == 37 || ticket == 104 || ticket == 151))
            ask_back_office();
        if (cache)
            remember_ticket(ticket);
        print_receipt(ticket, receipts && ticket % 3 == 0);
    }
    return pthread_join(reader, NULL);
}
