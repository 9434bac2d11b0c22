// posix_spawn, which system and popen use too. musl's needs clone.
#include "linux.h"

#include <spawn.h>

#include "child.h"

// An action puts a descriptor, a file or nothing at one of the child's descriptors.
struct action {
  struct action *next;
  int target, source, flags, mode;
  char path[];
};

enum { NOTHING = -1, OPEN_PATH = -2 };

static int add(posix_spawn_file_actions_t *actions, struct action action, const char *path) {
  if (action.target < 0 || action.target >= MAX_FILES) return EBADF;
  struct action *added = malloc(sizeof action + strlen(path) + 1), **last = (struct action **)&actions->__actions;
  if (!added) return ENOMEM;
  *added = action;
  strcpy(added->path, path);
  while (*last) last = &(*last)->next;
  *last = added;
  return 0;
}

int posix_spawn_file_actions_addclose(posix_spawn_file_actions_t *actions, int fd) {
  return add(actions, (struct action){.target = fd, .source = NOTHING}, "");
}

int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *actions, int source, int fd) {
  return source < 0 || source >= MAX_FILES ? EBADF : add(actions, (struct action){.target = fd, .source = source}, "");
}

int posix_spawn_file_actions_addopen(posix_spawn_file_actions_t *actions, int fd, const char *path, int flags, mode_t mode) {
  return add(actions, (struct action){.target = fd, .source = OPEN_PATH, .flags = flags, .mode = mode}, path);
}

int posix_spawn_file_actions_destroy(posix_spawn_file_actions_t *actions) {
  for (struct action *next, *action = actions->__actions; action; action = next) {
    next = action->next;
    free(action);
  }
  return 0;
}

// arrange carries out the actions, and marks the descriptors that it opens for them.
static long arrange(struct spawn *child, const struct action *action, bool temporary[MAX_FILES]) {
  for (; action; action = action->next) {
    int source = action->source;
    if (source == OPEN_PATH) {
      source = open(action->path, action->flags | O_CLOEXEC, action->mode);
      if (source < 0) return -errno;
      temporary[source] = true;
    } else if (source != NOTHING) {
      if (child->files[source] >= 0) source = child->files[source];
      TRY(check_open(source));
    }
    child->files[action->target] = source;
  }
  return 0;
}

static long search(struct spawn *child) {
  const char *name = child->path, *folders = getenv("PATH");
  char path[PATH_MAX];
  long result = -ENOENT;
  child->path = path;
  for (const char *at = folders ? folders : "/usr/bin:/bin"; at; at = strchr(at, ':') ? strchr(at, ':') + 1 : NULL) {
    size_t size = strcspn(at, ":");
    if (size + strlen(name) + sizeof "/" > PATH_MAX) continue;
    strcpy(size ? stpcpy(mempcpy(path, at, size), "/") : path, name);
    long tried = spawn_start(child);
    if (tried != -ENOENT && tried != -ENOTDIR) result = tried;
    if (tried >= 0) break;
  }
  return result;
}

static int start(pid_t *pid, struct spawn *child, const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *options, bool searches) {
  bool temporary[MAX_FILES] = {0};
  if (options && (options->__flags & POSIX_SPAWN_SETSIGMASK) && !sigisemptyset(&options->__mask)) return ENOSYS;
  if (options && (options->__flags & POSIX_SPAWN_SETSIGDEF)) memcpy(&child->default_signals, &options->__def, sizeof(uint64_t));
  spawn_inherit(child);
  long result = arrange(child, actions ? actions->__actions : NULL, temporary);
  if (result == 0) result = searches ? search(child) : spawn_start(child);
  for (int fd = 0; fd < MAX_FILES; fd++) {
    if (temporary[fd]) close(fd);
  }
  if (result > 0 && pid) *pid = result;
  return result > 0 ? 0 : -result;
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *options,
                char *const arguments[], char *const environment[]) {
  return start(pid, &(struct spawn){path, arguments, environment}, actions, options, false);
}

int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *options,
                 char *const arguments[], char *const environment[]) {
  return start(pid, &(struct spawn){name, arguments, environment}, actions, options, !strchr(name, '/'));
}
