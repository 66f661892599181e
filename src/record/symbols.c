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
    bool variable; /* or else a function */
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
    /* NOLINTNEXTLINE(bugprone-reserved-identifier,readability-redundant-declaration) */
    extern ELF(Dyn) _DYNAMIC[];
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

static bool defines(const ELF(Sym) * symbol, bool variable)
{
    return symbol->st_shndx != SHN_UNDEF &&
           (ELF32_ST_TYPE(symbol->st_info) == STT_OBJECT) == variable;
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
        if (defines(&symbols[i], search->variable) &&
            !rl_symbol_compare(names + symbols[i].st_name, search->name))
            search->found = (void *)(object->dlpi_addr + symbols[i].st_value);
    return search->found != NULL;
}

static void *find_definition(const char *name, bool variable)
{
    Search search = {.name = name, .variable = variable};
    dl_iterate_phdr(search_object, &search);
    return search.found;
}

void *rl_symbol_find(const char *name)
{
    return find_definition(name, false);
}

/* The loader has by now protected the whole pages of one segment. */
static void set_pointer(const struct dl_phdr_info *object, void **pointer, void *value)
{
    const uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE),
                    page = (uintptr_t)pointer & -page_bytes;
    uintptr_t end;
    const bool is_protected =
        (uintptr_t)pointer >= find_segment(object, PT_GNU_RELRO, &end) && page + page_bytes <= end;
    if (is_protected && mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0)
        return;
    *pointer = value;
    if (is_protected)
        mprotect((void *)page, page_bytes, PROT_READ);
}

/* The pointer is one that the loader has bound to this library, for `symbol`. */
static void rebind(const struct dl_phdr_info *object, void **pointer, const ELF(Sym) * symbol)
{
    const char *name = (const char *)find_table(object, DT_STRTAB) + symbol->st_name;
    if (defines(symbol, true)) {
        set_pointer(object, pointer, (void *)(object->dlpi_addr + symbol->st_value));
    } else if (!rl_symbol_find(name)) {
        void *variable = find_definition(name, true);
        if (variable || ELF32_ST_BIND(symbol->st_info) == STB_WEAK)
            set_pointer(object, pointer, variable);
    }
}

/* This library's code lies before its dynamic section. */
static uintptr_t code_start, code_end;
static atomic_uint objects_seen;

static int find_own_code(struct dl_phdr_info *object, size_t size, void *unused)
{
    if (!is_this_library(object))
        return 0;
    code_start = object->dlpi_addr;
    code_end = find_segment(object, PT_DYNAMIC, &code_end);
    return 1;
}

/* Both kinds of relocation begin alike. */
static int rebind_object(struct dl_phdr_info *object, size_t size, void *count)
{
    if (++*(unsigned *)count <= objects_seen || is_this_library(object))
        return 0;
    objects_seen = *(unsigned *)count;
    const bool addends = find_entry(object, DT_RELA) != 0;
    const char *table = find_table(object, addends ? DT_RELA : DT_REL);
    const ELF(Sym) *symbols = find_table(object, DT_SYMTAB);
    const uintptr_t bytes = find_entry(object, addends ? DT_RELASZ : DT_RELSZ);
    for (uintptr_t at = 0; at < bytes; at += addends ? sizeof(ELF(Rela)) : sizeof(ELF(Rel))) {
        const ELF(Rel) *relocation = (const void *)(table + at);
        void **pointer = (void *)(object->dlpi_addr + relocation->r_offset);
        if (SYMBOL_OF(relocation->r_info) && (uintptr_t)pointer % sizeof *pointer == 0 &&
            (uintptr_t)*pointer >= code_start && (uintptr_t)*pointer < code_end)
            rebind(object, pointer, &symbols[SYMBOL_OF(relocation->r_info)]);
    }
    return 0;
}

void rl_symbol_rebind(void)
{
    if (code_end)
        dl_iterate_phdr(rebind_object, &(unsigned){0});
}

void rl_symbol_forget(void)
{
    objects_seen = 0;
}

__attribute__((constructor)) static void rebind_at_start(void)
{
    dl_iterate_phdr(find_own_code, NULL);
    rl_symbol_rebind();
}
