/* Looks into the objects that are loaded. The library replaces dlsym(), so it cannot use that to
 * find the real one; nor would that see a driver which only a plug-in is linked with. */
#include "record.h"

#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __QNXNTO__
#include <sys/link.h>
#else
#include <link.h>
#endif

#if UINTPTR_MAX > UINT32_MAX
#define ELF(type) Elf64_##type
#else
#define ELF(type) Elf32_##type
#endif

typedef struct {
    const char *name;
    bool past_self;
    void *found;
} Search;

int rl_symbol_compare(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return *a - *b;
}

/* The bounds of an object's first segment of a type; both are 0 if it has none. */
static uintptr_t find_segment(const struct dl_phdr_info *object, uint32_t type, uintptr_t *end)
{
    for (const ELF(Phdr) *at = object->dlpi_phdr; at < object->dlpi_phdr + object->dlpi_phnum; at++)
        if (at->p_type == type)
            return (*end = object->dlpi_addr + at->p_vaddr + at->p_memsz) - at->p_memsz;
    return *end = 0;
}

static bool is_this_library(const struct dl_phdr_info *object)
{
    extern ELF(Dyn) _DYNAMIC[]; /* NOLINT(bugprone-reserved-identifier): the linker defines it */
    uintptr_t end;
    return find_segment(object, PT_DYNAMIC, &end) == (uintptr_t)_DYNAMIC;
}

/* Some loaders add the object's base to these entries, and some do not. */
static const void *find_table(const struct dl_phdr_info *object, intptr_t tag)
{
    uintptr_t end;
    for (const ELF(Dyn) *at = (void *)find_segment(object, PT_DYNAMIC, &end); at && at->d_tag; at++)
        if (at->d_tag == tag)
            return (void *)(at->d_un.d_ptr +
                            (at->d_un.d_ptr < object->dlpi_addr ? object->dlpi_addr : 0));
    return NULL;
}

/* The range of symbols that may have this name: its chain in GNU's hash table, or else all. */
static uint32_t find_candidates(const struct dl_phdr_info *object, const char *name, uint32_t *end)
{
    const uint32_t *gnu = find_table(object, DT_GNU_HASH), *plain = find_table(object, DT_HASH);
    *end = !gnu && plain ? plain[1] : 0;
    if (!gnu)
        return 0;
    uint32_t hash = 5381;
    while (*name)
        hash = hash * 33 + (unsigned char)*name++;
    const uint32_t *buckets = gnu + 4 + gnu[2] * (sizeof(uintptr_t) / sizeof *gnu),
                   first = buckets[hash % gnu[0]];
    for (*end = first; first > 0 && !(buckets[gnu[0] + (*end)++ - gnu[1]] & 1);)
        continue;
    return first;
}

static int search_object(struct dl_phdr_info *object, size_t size, void *data)
{
    Search *search = data;
    if (!search->past_self) {
        search->past_self = is_this_library(object);
        return 0;
    }
    const ELF(Sym) *symbols = find_table(object, DT_SYMTAB);
    const char *names = find_table(object, DT_STRTAB);
    uint32_t end;
    for (uint32_t i = find_candidates(object, search->name, &end); i < end; i++)
        if (symbols[i].st_shndx != SHN_UNDEF &&
            !rl_symbol_compare(names + symbols[i].st_name, search->name))
            search->found = (void *)(object->dlpi_addr + symbols[i].st_value);
    return search->found != NULL;
}

void *rl_symbol_find(const char *name)
{
    Search search = {.name = name};
    dl_iterate_phdr(search_object, &search);
    return search.found;
}

/* Only the part that the loader fills in and then protects is looked at. */
static int unbind_object(struct dl_phdr_info *object, size_t size, void *data)
{
    bool (*const *unwanted)(const void *) = data;
    const uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t end;
    const uintptr_t start = find_segment(object, PT_GNU_RELRO, &end);
    if (is_this_library(object))
        return 0;
    for (void **at = (void *)(start & -sizeof *at); (uintptr_t)(at + 1) <= end; at++) {
        const uintptr_t page = (uintptr_t)at & -page_bytes;
        if (!(*unwanted)(*at) || mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0)
            continue;
        *at = NULL;
        if (page + page_bytes <= end)
            mprotect((void *)page, page_bytes, PROT_READ);
    }
    return 0;
}

void rl_symbol_unbind(bool (*unwanted)(const void *address))
{
    dl_iterate_phdr(unbind_object, &unwanted);
}
