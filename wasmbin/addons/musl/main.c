// Linked only if the program's main takes arguments, since clang names the two forms apart.
int __main_argc_argv(int count, char **arguments);

extern int __argument_count;
extern char **__arguments;

__attribute__((weak)) int __main_void(void) { return __main_argc_argv(__argument_count, __arguments); }
