// Finds the executable that a command ends up in, by working out what the kernel and env will do.
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "program.h"

enum {
  MAX_STEPS = 16, // a script may name itself
  MAX_WORDS = 256,
};

typedef struct {
  char *words[MAX_WORDS]; // those still to be read, the next one last
  size_t count;
  const char *search; // PATH
  const char *folder; // where env has moved to, or NULL
} command;

// A command that is too long loses its end, where the program's own arguments are.
static void push(command *line, char *word) {
  if (line->count == MAX_WORDS)
    memmove(line->words, line->words + 1, --line->count * sizeof *line->words);
  line->words[line->count++] = word;
}

static char *pop(command *line) {
  return line->count > 0 ? line->words[--line->count] : NULL;
}

// As env -S does with plain words.
static void push_split(command *line, const char *text) {
  for (const char *end = text + strlen(text), *start; end > text; end = start - (start > text)) {
    for (start = end; start > text && strchr(" \t", start[-1]) == NULL;)
      start--;
    if (start < end)
      push(line, cli_format("%.*s", (int)(end - start), start));
  }
}

// The value of an option in any of its four spellings, or NULL if `word` is not that option.
static const char *option_value(command *line, const char *word, char letter, const char *name) {
  size_t length = strlen(name);
  if (word[1] == letter)
    return word[2] != '\0' ? word + 2 : pop(line);
  if (strncmp(word, name, length) != 0)
    return NULL;
  return word[length] == '=' ? word + length + 1 : pop(line);
}

static void read_env_option(command *line, const char *word) {
  const char *value;
  if ((value = option_value(line, word, 'S', "--split-string")) != NULL)
    push_split(line, value);
  else if ((value = option_value(line, word, 'C', "--chdir")) != NULL)
    line->folder = value;
  else if ((value = option_value(line, word, 'u', "--unset")) != NULL)
    line->search = strcmp(value, "PATH") == 0 ? NULL : line->search;
  else if (word[1] == '\0' || word[1] == 'i' || strcmp(word, "--ignore-environment") == 0)
    line->search = NULL;
}

// Reads env's own arguments, and returns the name of the program that it runs.
static const char *read_env_arguments(command *line) {
  const char *word;
  while ((word = pop(line)) != NULL && (word[0] == '-' || strchr(word, '=') != NULL)) {
    if (word[0] == '-')
      read_env_option(line, word);
    else if (strncmp(word, "PATH=", 5) == 0)
      line->search = word + 5;
  }
  return word;
}

static const char *from_folder(const command *line, const char *path) {
  return line->folder != NULL && path[0] != '/' ? cli_format("%s/%s", line->folder, path) : path;
}

const char *cli_resolve_command(char **words) {
  static char path[PATH_MAX];
  static command line;
  line = (command){.search = getenv("PATH")};
  size_t count = 0;
  while (words[count] != NULL)
    count++;
  while (count > 0)
    push(&line, words[--count]);

  const char *name = pop(&line);
  for (int step = 0; step < MAX_STEPS && name != NULL; step++) {
    if (!program_find(strchr(name, '/') ? from_folder(&line, name) : name, line.search, path))
      return NULL;
    script_line script;
    if (program_read_script(path, &script)) {
      push(&line, cli_format("%s", path));
      if (script.argument[0] != '\0')
        push(&line, cli_format("%s", script.argument));
      name = cli_format("%s%s", script.interpreter[0] == '/' ? "" : "./", script.interpreter);
    } else if (strcmp(basename(path), "env") == 0) {
      name = read_env_arguments(&line);
    } else {
      return path;
    }
  }
  return NULL;
}
