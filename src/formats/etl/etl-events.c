/* Decodes the events of DxgKrnl that are shown. A file does not describe their payloads, so only
 * the versions in this table are read. */
#include "etl.h"

#define HAS_EXTRA_ITEMS 1U
#define ITEM_HEADER 8U
#define TYPE_WAIT 4U
#define TYPE_SIGNAL 5U

/* 802ec45a-1e99-4b83-9920-87c98277ba9d */
static const guint8 provider[] = {0x5a, 0xc4, 0x2e, 0x80, 0x99, 0x1e, 0x83, 0x4b,
                                  0x99, 0x20, 0x87, 0xc9, 0x82, 0x77, 0xba, 0x9d};

typedef struct {
    guint16 id;
    guint8 version;
    RlEtlKind kind;
    /* The event's `number` comes after so many pointers and further bytes. The first pointer is its
     * `object`. With no pointers, the payload is not read. */
    guint8 pointers, bytes;
    guint8 type; /* where the id implies it */
} Layout;

static const Layout layouts[] = {
    {17, 0, RL_ETL_VSYNC, 1, 12, 0},        {168, 0, RL_ETL_FLIP, 0, 0, 0},
    {175, 1, RL_ETL_RUN, 2, 12, 0},         {177, 1, RL_ETL_DONE, 1, 12, 0},
    {178, 1, RL_ETL_SUBMIT, 1, 4, 0},       {180, 1, RL_ETL_RETIRE, 1, 4, 0},
    {184, 0, RL_ETL_PRESENT, 0, 0, 0},      {184, 1, RL_ETL_PRESENT, 0, 0, 0},
    {244, 1, RL_ETL_SYNC, 1, 0, TYPE_WAIT}, {245, 2, RL_ETL_SYNC, 1, 0, TYPE_SIGNAL},
    {252, 0, RL_ETL_FLIP, 0, 0, 0},
};

/* The payload's offset, which is past `size` if the extra items before it do not fit. */
static gsize find_payload(const guint8 *record, gsize size)
{
    gsize at = RL_ETL_EVENT_HEADER;
    for (gboolean more = (rl_etl_u16(record + 4) & HAS_EXTRA_ITEMS) != 0; more;) {
        if (at + ITEM_HEADER > size || rl_etl_u16(record + at) < ITEM_HEADER)
            return size + 1;
        more = record[at + 4] & 1;
        at += rl_etl_u16(record + at);
    }
    return at;
}

static RlEtlDecoding read_payload(const Layout *layout, const guint8 *record, gsize size,
                                  gsize pointer_size, RlEtlEvent *event)
{
    *event = (RlEtlEvent){
        .type = layout->type, .process = rl_etl_u32(record + 12), .kind = layout->kind};
    if (layout->pointers == 0)
        return RL_ETL_DECODED;
    const gsize payload = find_payload(record, size);
    const gsize number = payload + layout->pointers * pointer_size + layout->bytes;
    /* Some payloads end in arrays, so only the least length is known. */
    if (number + sizeof(guint32) > size)
        return RL_ETL_UNKNOWN_LAYOUT;
    event->object = rl_etl_number(record + payload, pointer_size);
    event->number = rl_etl_u32(record + number);
    if (layout->kind == RL_ETL_SUBMIT)
        event->type = rl_etl_u32(record + payload + pointer_size);
    return RL_ETL_DECODED;
}

RlEtlDecoding rl_etl_decode(const guint8 *record, gsize size, gsize pointer_size, RlEtlEvent *event)
{
    RlEtlDecoding result = RL_ETL_NOT_SHOWN;
    if (memcmp(record + 24, provider, sizeof provider) != 0)
        return result;
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        if (layouts[i].id != rl_etl_u16(record + 40))
            continue;
        if (layouts[i].version == record[42])
            return read_payload(&layouts[i], record, size, pointer_size, event);
        result = RL_ETL_UNKNOWN_LAYOUT;
    }
    return result;
}
