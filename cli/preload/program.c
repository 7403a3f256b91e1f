#include "program.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "signature.h"

static bool is_executable(const char *path, struct stat *status) {
  return stat(path, status) == 0 && S_ISREG(status->st_mode) && access(path, X_OK) == 0;
}

static bool try_folder(const char *folder, size_t length, const char *name, char path[PATH_MAX]) {
  if (length + 1 + strlen(name) >= PATH_MAX)
    return false;
  char *end = mempcpy(path, folder, length);
  if (length > 0)
    *end++ = '/';
  memcpy(end, name, strlen(name) + 1);
  return is_executable(path, &(struct stat){0});
}

bool program_find(const char *name, const char *search, char path[PATH_MAX]) {
  if (strchr(name, '/') != NULL)
    return try_folder("", 0, name, path);
  for (const char *folder = search != NULL ? search : "/bin:/usr/bin", *end;; folder = end + 1) {
    end = strchrnul(folder, ':');
    if (try_folder(folder, end - folder, name, path))
      return true;
    if (*end == '\0')
      return false;
  }
}

// Opening a device or a pipe could have effects.
static int open_program(const char *path, struct stat *status) {
  return is_executable(path, status) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

bool program_read_script(const char *path, script_line *line) {
  char text[SCRIPT_LINE_BYTES] = "";
  int fd = open_program(path, &(struct stat){0});
  if (fd < 0)
    return false;
  bool is_script = read(fd, text, sizeof text - 1) > 2 && text[0] == '#' && text[1] == '!';
  close(fd);
  if (!is_script)
    return false;
  char *end = text + strcspn(text, "\n");
  while (end[-1] == ' ' || end[-1] == '\t')
    end--;
  *end = '\0';
  const char *interpreter = text + 2 + strspn(text + 2, " \t");
  size_t length = strcspn(interpreter, " \t");
  const char *argument = interpreter + length + strspn(interpreter + length, " \t");
  *(char *)mempcpy(line->interpreter, interpreter, length) = '\0';
  memcpy(line->argument, argument, strlen(argument) + 1);
  return true;
}

// Why the loader that this executable names, if any, cannot load our libraries; else NULL.
static const char *check_loader(int fd, const Elf64_Ehdr *header) {
  if (header->e_ident[EI_CLASS] != ELFCLASS64)
    return "it is not a 64-bit program";
  Elf64_Phdr segment;
  for (size_t i = 0; i < header->e_phnum; i++) {
    if (pread(fd, &segment, sizeof segment, header->e_phoff + i * sizeof segment) != sizeof segment)
      break;
    if (segment.p_type != PT_INTERP)
      continue;
    char loader[PATH_MAX] = "";
    // glibc's loader goes by many names, so it is musl's that is looked for.
    bool is_musl = pread(fd, loader, sizeof loader - 1, segment.p_offset) > 0 &&
                   strstr(loader, "ld-musl") != NULL;
    return is_musl ? "it is linked to musl, not to glibc" : NULL;
  }
  return "it is fully static";
}

// The loader ignores LD_PRELOAD in a program that gains privileges.
static bool gains_privileges(int fd, const struct stat *status) {
  return (status->st_mode & S_ISUID && status->st_uid != getuid()) ||
         (status->st_mode & S_ISGID && status->st_gid != getgid()) ||
         (getuid() != 0 && fgetxattr(fd, "security.capability", NULL, 0) > 0);
}

static bool has_libuv(int fd, size_t size) {
  void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (bytes == MAP_FAILED)
    return false;
  haystack file = {bytes, size, memmem};
  bool has = holds_libuv(&file) || holds_string(&file, "libuv.so.1");
  munmap(bytes, size);
  return has;
}

const char *program_obstacle(const char *path) {
  struct stat status;
  int fd = open_program(path, &status);
  if (fd < 0)
    return NULL;
  const char *reason = NULL;
  Elf64_Ehdr header;
  if (read(fd, &header, sizeof header) == sizeof header &&
      memcmp(header.e_ident, ELFMAG, SELFMAG) == 0) {
    reason = gains_privileges(fd, &status) ? "it gains privileges, so the loader preloads nothing"
                                           : check_loader(fd, &header);
  }
  if (reason != NULL && !has_libuv(fd, status.st_size))
    reason = NULL;
  close(fd);
  return reason;
}
