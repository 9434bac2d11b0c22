# Links CPython with the glue, and packs the add-on.

mkdir -p addon/about
"$LIBC/cc" -O2 -Wall -Werror -I"$LINUX" -isystem "$CPYTHON/include" -isystem "$CPYTHON/include/_hacl" -isystem "$CPYTHON/include/_hacl/include" \
  -D_BSD_SOURCE -c "$RECIPES"/python/*.c
"$LINUX/link" -o addon/python.wasm ./*.o "$CPYTHON"/lib/*.a "$SQLITE/libsqlite3.a" "$CODECS"/lib/*.a

cp -r "$RECIPES/python/lib" glue
find glue \( -name '*.pyi' -o -name __pycache__ \) -prune -exec rm -r {} +
"$SOURCES/python3.13" -B -m compileall -q --invalidation-mode unchecked-hash -s glue -p /usr/lib/python3.13 glue
cp -rl "$STDLIB/library" addon/
cp -r glue/* addon/library/usr/lib/python3.13/

cp -r "$SOURCES"/about/* addon/about/
cp "$RECIPES/python/manifest.json" addon/
go -C "$ROOT" run ./wasmbin/addons/pack "$PYTHON/addon" "$PYTHON/python.zip"
rm -r addon glue
