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
#define SYMBOL_OF ELF64_R_SYM
#else
#define ELF(type) Elf32_##type
#define SYMBOL_OF ELF32_R_SYM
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

/* The value of an entry in the dynamic section, or 0. */
static uintptr_t find_entry(const struct dl_phdr_info *object, intptr_t tag)
{
    uintptr_t end;
    for (const ELF(Dyn) *at = (void *)find_segment(object, PT_DYNAMIC, &end); at && at->d_tag; at++)
        if (at->d_tag == tag)
            return at->d_un.d_ptr;
    return 0;
}

/* Some loaders add the object's base to these entries, and some do not. */
static const void *find_table(const struct dl_phdr_info *object, intptr_t tag)
{
    const uintptr_t address = find_entry(object, tag);
    return (void *)(address && address < object->dlpi_addr ? address + object->dlpi_addr : address);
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

/* The loader has by now protected the whole pages of one segment. */
static void clear_pointer(const struct dl_phdr_info *object, void **pointer)
{
    const uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE),
                    page = (uintptr_t)pointer & -page_bytes;
    uintptr_t end;
    const bool is_protected =
        (uintptr_t)pointer >= find_segment(object, PT_GNU_RELRO, &end) && page + page_bytes <= end;
    if (is_protected && mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0)
        return;
    *pointer = NULL;
    if (is_protected)
        mprotect((void *)page, page_bytes, PROT_READ);
}

/* Both kinds of relocation begin alike. */
static int unbind_object(struct dl_phdr_info *object, size_t size, void *data)
{
    bool (*const *unwanted)(const void *) = data;
    const bool addends = find_entry(object, DT_RELA) != 0;
    const char *table = find_table(object, addends ? DT_RELA : DT_REL);
    const uintptr_t bytes =
        is_this_library(object) ? 0 : find_entry(object, addends ? DT_RELASZ : DT_RELSZ);
    for (uintptr_t at = 0; at < bytes; at += addends ? sizeof(ELF(Rela)) : sizeof(ELF(Rel))) {
        const ELF(Rel) *relocation = (const void *)(table + at);
        void **pointer = (void *)(object->dlpi_addr + relocation->r_offset);
        if (SYMBOL_OF(relocation->r_info) && (uintptr_t)pointer % sizeof *pointer == 0 &&
            (*unwanted)(*pointer))
            clear_pointer(object, pointer);
    }
    return 0;
}

void rl_symbol_unbind(bool (*unwanted)(const void *address))
{
    dl_iterate_phdr(unbind_object, &unwanted);
}
