// The users and groups, in a sandbox that has no /etc.
#include <stdio.h>

#include "linux.h"

FILE *__real_fopen(const char *name, const char *mode);

static const struct {
  const char *name, *content;
} databases[] = {
    {"/etc/passwd", "root:x:0:0:root:/root:/bin/bash\nagent:x:1000:1000:agent:/home/agent:/bin/bash\n"},
    {"/etc/group", "root:x:0:\nagent:x:1000:\n"},
};

// The linker sends fopen here, which is how musl reads those files.
FILE *__wrap_fopen(const char *name, const char *mode) {
  FILE *file = __real_fopen(name, mode);
  for (size_t i = 0; !file && errno == ENOENT && *mode == 'r' && i < sizeof databases / sizeof *databases; i++) {
    if (strcmp(name, databases[i].name) == 0) file = fmemopen((void *)databases[i].content, strlen(databases[i].content), "r");
  }
  return file;
}

// musl asks a name server's socket about a name that the files lack. This says that there is none.
FILE *__nscd_query(int32_t request, const char *key, int32_t *answer, size_t size, int *swapped) {
  static char nothing[1];
  memset(answer, 0, size);
  *swapped = false;
  return fmemopen(nothing, sizeof nothing, "r");
}
