# Builds the layer that answers musl's system calls, and leaves link, a linker for programs that use it.

"$LIBC/cc" -O2 -Wall -Werror -c "$RECIPES"/linux/*.c
cp "$RECIPES"/linux/{child,request}.h .

# The stack comes first in memory, so that overflowing it traps.
cat >link <<END
#!/bin/sh
exec "$LIBC/cc" "$LINUX"/*.o "\$@" -Wl,--wrap=strerror,--wrap=fopen,--stack-first,-z,stack-size=4194304,--strip-all,--fatal-warnings
END
chmod +x link
