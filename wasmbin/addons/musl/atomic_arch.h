// A module has one thread, so plain loads and stores are atomic.
#define a_cas a_cas
static inline int a_cas(volatile int *place, int expected, int wanted) {
  int found = *place;
  if (found == expected) *place = wanted;
  return found;
}

#define a_barrier() ((void)0)
#define a_crash __builtin_trap
#define a_ctz_32 __builtin_ctz
#define a_clz_32 __builtin_clz
