# Fetches Debian 13's packages with a private apt configuration, from the mirror that this machine uses.
# Sources are unpacked into src, with Debian's patches, and binary packages into deb.

# shellcheck disable=SC2016 # the variable is apt's
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p)
[ -n "$mirror" ] || { echo "apt knows no Debian mirror: run apt-get update"; exit 1; }

mkdir -p apt/lists/partial apt/cache/archives/partial downloads src deb
for kind in deb deb-src; do
  echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages,Sources] $mirror trixie main"
done >apt/sources.list
apt=(
  apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/apt/lists"
  -o "Dir::Cache=$PWD/apt/cache" -o Dir::State::status=/dev/null -o APT::Sandbox::User=root -o Acquire::Retries=3
)
"${apt[@]}" update --error-on=any

sources=(python3.13 musl zlib bzip2 xz-utils sqlite3)
shipped=(python3-{pytest,pluggy,iniconfig,packaging,pygments,yaml,pip} tzdata tzdata-legacy wasi-libc)
native=(python3.13-minimal libpython3.13-{minimal,stdlib} libc6 libexpat1 zlib1g)

cd downloads || exit
"${apt[@]}" source --download-only "${sources[@]}"
"${apt[@]}" download "${shipped[@]}" "${native[@]}"
for name in "${sources[@]}"; do
  dpkg-source --no-copy -x "$name"_*.dsc "../src/$name"
done
for name in "${shipped[@]}"; do
  dpkg-deb -x "$name"_*.deb "../deb/$name"
done
for name in "${native[@]}"; do
  dpkg-deb -x "$name"_*.deb ../native
done

# about/NAME holds a package's version and licence, for the manifest.
for name in "${sources[@]}"; do
  mkdir -p "../about/$name"
  dpkg-parsechangelog -l "../src/$name/debian/changelog" -S Version >"../about/$name/version"
  cp "../src/$name/debian/copyright" "../about/$name/licence"
done
for name in "${shipped[@]}"; do
  mkdir -p "../about/$name"
  dpkg-deb -f "$name"_*.deb Version >"../about/$name/version"
  cp "../deb/$name/usr/share/doc/$name/copyright" "../about/$name/licence" || cp ../about/tzdata/licence "../about/$name/"
done
cd ..
rm -r apt

# Building CPython takes a native one of the same version. Debian 13's runs on any release with its own C library.
loader=$(find "$PWD/native/usr/lib" -type f -name 'ld-linux*.so.*')
cat >python3.13 <<END
#!/bin/sh
exec "$loader" --library-path "${loader%/*}" "$PWD/native/usr/bin/python3.13" "\$@"
END
chmod +x python3.13
./python3.13 -c 'import compileall'
