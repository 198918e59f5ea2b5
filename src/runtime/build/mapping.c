#include "runtime/build/mapping.h"

#include "support/macros.h"

#include <dlfcn.h>
#include <elf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct image {
    const char *file; /* not aligned */
    Elf64_Ehdr header;
    char *base;
    void *library;
    /* These lie in the mapping. */
    const Elf64_Sym *symbols;
    size_t symbol_count;
    const char *names;
};

static Elf64_Phdr segment_at(const struct image *image, size_t index)
{
    Elf64_Phdr segment;
    memcpy(&segment, image->file + image->header.e_phoff + index * sizeof segment, sizeof segment);
    return segment;
}

static Elf64_Shdr section_at(const struct image *image, size_t index)
{
    Elf64_Shdr section;
    memcpy(&section, image->file + image->header.e_shoff + index * sizeof section, sizeof section);
    return section;
}

/* 0 if a segment needs more than a page's alignment. */
static size_t extent_of(const struct image *image)
{
    size_t size = 0;
    for (size_t i = 0; i < image->header.e_phnum; i++) {
        Elf64_Phdr segment = segment_at(image, i);
        if (segment.p_align > (size_t)getpagesize())
            return 0;
        size = LW_MAX(size, segment.p_vaddr + segment.p_memsz);
    }
    return size;
}

static void fill(struct image *image)
{
    for (size_t i = 0; i < image->header.e_phnum; i++) {
        Elf64_Phdr segment = segment_at(image, i);
        if (segment.p_type == PT_LOAD)
            memcpy(image->base + segment.p_vaddr, image->file + segment.p_offset, segment.p_filesz);
    }
    for (size_t i = 0; i < image->header.e_shnum; i++) {
        Elf64_Shdr section = section_at(image, i);
        if (section.sh_type != SHT_DYNSYM)
            continue;
        image->symbols = (const Elf64_Sym *)(image->base + section.sh_addr);
        image->symbol_count = section.sh_size / sizeof *image->symbols;
        image->names = image->base + section_at(image, section.sh_link).sh_addr;
    }
}

/* With -Bsymbolic, only imports are named by a relocation. */
static bool apply(const struct image *image, const Elf64_Rela *relocation)
{
    unsigned type = ELF64_R_TYPE(relocation->r_info);
    char *target = NULL;
    if (type == R_X86_64_RELATIVE)
        target = image->base;
    else if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT)
        target = dlsym(image->library, image->names + image->symbols[ELF64_R_SYM(relocation->r_info)].st_name);
    uintptr_t address = (uintptr_t)target + (uintptr_t)relocation->r_addend;
    memcpy(image->base + relocation->r_offset, &address, sizeof address);
    return target;
}

static bool relocate(const struct image *image)
{
    for (size_t i = 0; i < image->header.e_shnum; i++) {
        Elf64_Shdr section = section_at(image, i);
        const Elf64_Rela *relocations = (const Elf64_Rela *)(image->base + section.sh_addr);
        for (size_t at = 0; section.sh_type == SHT_RELA && at < section.sh_size / sizeof *relocations; at++)
            if (!apply(image, &relocations[at]))
                return false;
    }
    return true;
}

static bool protect(const struct image *image)
{
    for (size_t i = 0; i < image->header.e_phnum; i++) {
        Elf64_Phdr segment = segment_at(image, i);
        size_t slack = segment.p_vaddr % (size_t)getpagesize();
        /* The linker gives instructions pages of their own. Data stays writable, so that it merges with that of the
         * next object: a process may have only some 65,000 mappings. */
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
            mprotect(image->base + segment.p_vaddr - slack, slack + segment.p_memsz, PROT_READ | PROT_EXEC) != 0)
            return false;
    }
    return true;
}

static void *find(const struct image *image, const char *name)
{
    for (const Elf64_Sym *symbol = image->symbols; symbol < image->symbols + image->symbol_count; symbol++)
        if (symbol->st_shndx != SHN_UNDEF && strcmp(image->names + symbol->st_name, name) == 0)
            return image->base + symbol->st_value;
    return NULL;
}

void *lw_map_object(struct lw_bytes object, void *library, const char *symbol, struct lw_mapping *mapping)
{
    struct image image = {.file = object.data, .library = library};
    memcpy(&image.header, object.data, sizeof image.header);
    size_t size = extent_of(&image);
    image.base = size ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : MAP_FAILED;
    if (image.base == MAP_FAILED)
        return NULL;
    fill(&image);
    void *found = image.symbols && relocate(&image) && protect(&image) ? find(&image, symbol) : NULL;
    if (found)
        *mapping = (struct lw_mapping){image.base, size};
    else
        munmap(image.base, size);
    return found;
}

void lw_unmap_object(struct lw_mapping mapping)
{
    munmap(mapping.base, mapping.size);
}
