#include "bind/process/variables.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct rt_variables {
  atomic_int holders;
  char **entries; /* as in `environ` */
  size_t count;
};

_Thread_local rt_variables *rt_thread_variables;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

rt_variables *rt_variables_new(void) {
  return rt_variables_hold(calloc(1, sizeof(rt_variables)));
}

rt_variables *rt_variables_hold(rt_variables *set) {
  if (set != NULL)
    set->holders++;
  return set;
}

void rt_variables_release(rt_variables *set) {
  if (set == NULL || --set->holders > 0)
    return;
  for (size_t i = 0; i < set->count; i++)
    free(set->entries[i]);
  free((void *)set->entries);
  free(set);
}

static char **entries_of(const rt_variables *set) {
  static char *none[] = {NULL};
  char **entries = set != NULL ? set->entries : environ;
  return entries != NULL ? entries : none;
}

/* Its entry, or the NULL at the end. */
static char **find(const rt_variables *set, const char *name) {
  size_t length = strlen(name);
  char **entry = entries_of(set);
  while (*entry != NULL && (strncmp(*entry, name, length) != 0 || (*entry)[length] != '='))
    entry++;
  return entry;
}

static void change(rt_variables *set, const char *name, const char *value) {
  char **entry = find(set, name), *text = NULL;
  if (value != NULL && asprintf(&text, "%s=%s", name, value) < 0)
    return;
  if (*entry != NULL) {
    free(*entry);
    *entry = text;
    if (text == NULL)
      memmove((void *)entry, (void *)(entry + 1),
              (set->entries + set->count-- - entry) * sizeof *entry);
  } else if (text != NULL) {
    char **larger = (char **)realloc((void *)set->entries, (set->count + 2) * sizeof *larger);
    if (larger == NULL) {
      free(text);
      return;
    }
    set->entries = larger;
    larger[set->count++] = text;
    larger[set->count] = NULL;
  }
}

static bool is_name(const char *name) {
  return *name != '\0' && strchr(name, '=') == NULL;
}

void rt_variables_set(rt_variables *set, const char *name, const char *value) {
  if (!is_name(name))
    return;
  pthread_mutex_lock(&lock);
  if (set != NULL)
    change(set, name, value);
  else if (value != NULL)
    setenv(name, value, true);
  else
    unsetenv(name);
  pthread_mutex_unlock(&lock);
}

char *rt_variables_get(rt_variables *set, const char *name) {
  if (!is_name(name))
    return NULL;
  pthread_mutex_lock(&lock);
  const char *entry = *find(set, name);
  char *value = entry == NULL ? NULL : strdup(entry + strlen(name) + 1);
  pthread_mutex_unlock(&lock);
  return value;
}

char *rt_variables_names(rt_variables *set) {
  pthread_mutex_lock(&lock);
  size_t size = 1;
  for (char **entry = entries_of(set); *entry != NULL; entry++)
    size += strcspn(*entry, "=") + 1;
  char *names = calloc(1, size), *next = names;
  for (char **entry = entries_of(set); names != NULL && *entry != NULL; entry++) {
    size_t length = strcspn(*entry, "=");
    if (length > 0 && (*entry)[length] == '=')
      next = (char *)mempcpy(next, *entry, length) + 1;
  }
  pthread_mutex_unlock(&lock);
  return names;
}
