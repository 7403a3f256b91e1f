// The bytes of an empty library for 32-bit Arm, which a compiler for arm64 cannot link.
#include <elf.h>
#include <stddef.h>

typedef struct {
  Elf32_Ehdr header;
  Elf32_Phdr segments[3];
  Elf32_Dyn dynamic[6];
  struct {
    Elf32_Word bucket_count, chain_count, bucket, chain;
  } hash;
  Elf32_Sym no_symbol;
  char no_name[4];
} library;

// Platforms.cmake copies this section to a file.
__attribute__((section(".library"), used)) static const library empty = {
    .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
               .e_type = ET_DYN,
               .e_machine = EM_ARM,
               .e_version = EV_CURRENT,
               .e_phoff = offsetof(library, segments),
               .e_flags = EF_ARM_EABI_VER5, // with no word on floats, so armhf and armel take it
               .e_ehsize = sizeof(Elf32_Ehdr),
               .e_phentsize = sizeof(Elf32_Phdr),
               .e_phnum = sizeof empty.segments / sizeof *empty.segments},
    .segments = {{.p_type = PT_LOAD,
                  .p_filesz = sizeof empty,
                  .p_memsz = sizeof empty,
                  .p_flags = PF_R | PF_W,
                  .p_align = 64 << 10},
                 {.p_type = PT_DYNAMIC,
                  .p_offset = offsetof(library, dynamic),
                  .p_vaddr = offsetof(library, dynamic),
                  .p_filesz = sizeof empty.dynamic,
                  .p_memsz = sizeof empty.dynamic,
                  .p_flags = PF_R | PF_W},
                 // Without this, the loader would make the program's stack executable.
                 {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W}},
    .dynamic = {{DT_HASH, {offsetof(library, hash)}},
                {DT_SYMTAB, {offsetof(library, no_symbol)}},
                {DT_SYMENT, {sizeof empty.no_symbol}},
                {DT_STRTAB, {offsetof(library, no_name)}},
                {DT_STRSZ, {sizeof empty.no_name}}},
    .hash = {.bucket_count = 1, .chain_count = 1},
};
