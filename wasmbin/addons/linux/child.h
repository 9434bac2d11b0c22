// Starting a command, for programs that need more than posix_spawn.
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { SPAWN_MAX_FILES = 1024 };

struct spawn {
  const char *path;
  char *const *arguments, *const *environment;
  const char *folder;         // NULL for the current one
  int files[SPAWN_MAX_FILES]; // for each of the child's descriptors, the parent's or -1
  uint64_t default_signals;   // bit N-1 ends the ignoring of signal N
};

// Fills in the descriptors that are not closed on exec.
void spawn_inherit(struct spawn *child);

// Returns the child's id, or a negated errno.
long spawn_start(const struct spawn *child);

// Lets the gate record that a command was wanted and not found, or not allowed.
void spawn_report_missing(char *const *arguments, char *const *environment);
