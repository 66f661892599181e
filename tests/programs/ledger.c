/* Posts a day's payments to a ledger, as a batch job with no frames. It is healthy with "ok" and
 * with "teller" (it waits in poll for a teller, who seldom types). Faults:
 *   rescan  the balance is summed from the first entry each time, which takes ever longer
 *   memo    the memo of every second payment is never freed
 *   audit   a teller's loop stops twice to pack the whole journal
 *   settle  it nets the accounts for seconds, which --force cannot see in a build without -pg */
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define TRACED __attribute__((noinline)) static

enum {
    PAYMENTS = 300,
    ENTRY_SIZE = 4096,
    MEMO_SIZE = 48
};

static uint8_t journal[PAYMENTS * ENTRY_SIZE];
static char *volatile memo;
static volatile uint64_t balance;

TRACED void parse_payment(size_t payment)
{
    uint64_t digits = payment + 1;
    for (size_t i = 0; i < (size_t)ENTRY_SIZE * 40; i++) {
        digits = digits * 48271 % 2147483647;
        journal[payment * ENTRY_SIZE + i % ENTRY_SIZE] = (uint8_t)('0' + digits % 4);
    }
}

TRACED void sum_balance(size_t first, size_t last)
{
    for (int currency = 0; currency < 6; currency++)
        for (size_t i = first * ENTRY_SIZE; i < (last + 1) * ENTRY_SIZE; i++)
            balance = (balance + journal[i]) % 1000003;
}

TRACED void attach_memo(size_t payment, bool forget)
{
    memo = malloc(MEMO_SIZE);
    if (memo)
        snprintf(memo, MEMO_SIZE, "Payment %zu", payment);
    if (!forget)
        free(memo);
}

TRACED void pack_entries(size_t first, size_t count)
{
    static uint8_t packed[sizeof journal];
    uLongf size = sizeof packed;
    if (compress2(packed, &size, journal + first * ENTRY_SIZE, count * ENTRY_SIZE, 9) != Z_OK)
        abort();
}

TRACED void write_audit_copy(size_t payments)
{
    pack_entries(0, payments);
    balance = 0;
}

TRACED void net_accounts(uint64_t pairs)
{
    for (uint64_t pair = 0; pair < pairs; pair++)
        balance = (balance + pair) % 1000003;
}

int main(int argc, char **argv)
{
    const char *const fault = argc > 1 ? argv[1] : "ok";
    const bool teller = !strcmp(fault, "teller"), audit = !strcmp(fault, "audit");
    const bool rescan = !strcmp(fault, "rescan"), forget = !strcmp(fault, "memo");
    const bool settle = !strcmp(fault, "settle");
    for (size_t payment = 0; payment < (teller ? 25 : PAYMENTS); payment++) {
        /* The timeout stands in for the teller's keys. */
        if (teller || audit)
            poll(NULL, 0, audit ? 8 : payment % 7 == 4 ? 1300 : 60 + (int)(payment * 37 % 110));
        parse_payment(payment);
        sum_balance(rescan ? 0 : payment, payment);
        attach_memo(payment, forget && payment % 2);
        pack_entries(payment, 1);
        if (audit && (payment == 130 || payment == 240))
            write_audit_copy(payment);
        if (settle && payment == 210)
            net_accounts(600000000);
    }
    return 0;
}
