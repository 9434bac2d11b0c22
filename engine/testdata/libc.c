// A user's module on wasi-libc: it copies one file to another, lists a folder, or misbehaves on request.
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wasi/api.h>

static volatile int sink;

// These use neither a loop nor linear memory, so only metering calls can stop them.
__attribute__((noinline)) static int deep(int n) { int r = deep(n + 1); sink = r; return r + 1; }
__attribute__((noinline)) static int wide(int n) { if (n == 0) return sink; int r = wide(n - 1); sink = r; r += wide(n - 1); sink = r; return r; }

int main(int argc, char **argv) {
	if (!strcmp(argv[1], "deep")) return deep(0);
	if (!strcmp(argv[1], "wide")) { puts("ready"); fflush(stdout); return wide(60); }
	if (!strcmp(argv[1], "crash")) abort();
	if (!strcmp(argv[1], "socket")) return __wasi_sock_shutdown(0, 0);
	if (!strcmp(argv[1], "list")) {
		DIR *dir = opendir(argv[2]);
		for (struct dirent *entry; dir && (entry = readdir(dir));) puts(entry->d_name);
		return dir == NULL;
	}
	FILE *from = fopen(argv[1], "r"), *to = from ? fopen(argv[2], "a") : NULL;
	if (!from || !to) return perror("fopen"), 1;
	for (int c; (c = getc(from)) != EOF;) putc(c, to);
	return fclose(to);
}
