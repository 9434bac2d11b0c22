// What a module cannot have: threads, shared memory and dynamic loading.
#include "linux.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/mman.h>

int pthread_create(pthread_t *thread, const pthread_attr_t *options, void *(*run)(void *), void *data) { return ENOSYS; }

void pthread_exit(void *result) { exit(0); }

// The program itself can be opened, but shows no symbols.
void *dlopen(const char *name, int flags) { return name ? NULL : (void *)dlopen; }
void *dlsym(void *library, const char *name) { return NULL; }
int dlclose(void *library) { return 0; }
char *dlerror(void) { return "compiled extensions and libraries cannot be loaded in the leash sandbox"; }

int shm_open(const char *name, int flags, mode_t mode) {
  errno = ENOSYS;
  return -1;
}

int shm_unlink(const char *name) { return shm_open(name, 0, 0); }

// A named semaphore serves the process that made it. No other can open it.
sem_t *sem_open(const char *name, int flags, ...) {
  sem_t *made = flags & O_EXCL ? malloc(sizeof *made) : NULL;
  if (!made) {
    errno = ENOSYS;
    return SEM_FAILED;
  }
  va_list rest;
  va_start(rest, flags);
  va_arg(rest, mode_t);
  sem_init(made, false, va_arg(rest, unsigned));
  va_end(rest);
  return made;
}

int sem_unlink(const char *name) { return 0; }

int sem_close(sem_t *semaphore) {
  free(semaphore);
  return 0;
}
