# Lays out Python's library as on Debian, with pytest, PyYAML, pip and the time zones, and compiles it.

python=library/usr/lib/python3.13 packages=library/usr/lib/python3/dist-packages zones=library/usr/share/zoneinfo
mkdir -p "$python/lib-dynload" "$packages" "$zones" library/usr/lib/python3/scripts

cp -r "$CPYTHON"/Lib/* "$CPYTHON/LICENSE" "$python/"
rm -r "$python"/{test,idlelib,tkinter,turtledemo,turtle.py,curses,ensurepip/_bundled,site-packages}
# The build's own folders mean nothing in a sandbox.
sed -i "s|${CPYTHON%/*}|/build|g; s|$RECIPES|/build|g" "$python"/_sysconfigdata_*.py

for package in "$SOURCES"/deb/python3-*; do
  cp -rL "$package"/usr/lib/python3/dist-packages/* "$packages/"
done
cp "$SOURCES"/deb/python3-pytest/usr/bin/pytest "$SOURCES"/deb/python3-pip/usr/bin/pip library/usr/lib/python3/scripts/
find library \( -name __pycache__ -o -name '*.so' -o -name '*.exe' \) -prune -exec rm -r {} +

# The library has no links, so each zone's aliases become copies.
mkdir zones
cp -a "$SOURCES"/deb/tzdata*/usr/share/zoneinfo/* zones/
rm -rf zones/{localtime,posix,right}
cp -rL zones/* "$zones/"
rm -r zones

"$SOURCES/python3.13" -B -m compileall -q --invalidation-mode unchecked-hash -s library -p / library/usr/lib
