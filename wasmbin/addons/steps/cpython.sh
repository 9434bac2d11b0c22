# Builds CPython's libraries into lib and include, and leaves its Python modules in Lib. The python step links them with the glue.

cp -a "$SOURCES/src/python3.13" build
cd build || exit

# The glue starts from site, which is frozen into the interpreter.
sed -i -E 's/^( +)known_paths = venv\(.*/\1import _sandbox\n&\n\1_sandbox.add_project_environment(known_paths)/' Lib/site.py
grep -q add_project_environment Lib/site.py
sed -i -E 's/(start watchdog thread)"/\1: the leash sandbox has no threads"/' Modules/faulthandler.c
sed -i -E 's/(start new thread)"/\1: the leash sandbox has no threads"/' Modules/_threadmodule.c
sed -i 's/error unknown wasm32 platform/\nPLATFORM_TRIPLET=wasm32-linux-musl/' Misc/platform_triplet.c
# A listing holds no inode numbers, which would cost a stat for each entry.
inode='PyObject *info = DirEntry_get_lstat(Py_TYPE(self), self); if (info) Py_SETREF(info, PyObject_GetAttrString(info, "st_ino")); return info;'
sed -i "s/return .*(self->d_ino);/$inode/" Modules/posixmodule.c
grep -q 'Py_SETREF(info, ' Modules/posixmodule.c
# Debian regenerates configure for its patches. Only this variable needs that.
sed -i 's/@LDFLAGS_NODIST@//' Makefile.pre.in

# CPython looks in the kernel's headers for what musl has in its own. Without them, os has no getrandom or pidfd_open.
mkdir -p kernel/linux
echo '#include <sys/random.h>' >kernel/linux/random.h

# What configure would find out by running a program, and what musl declares but the sandbox has no use for.
answers=(
  ac_cv_file__dev_{ptmx,ptc}=no ac_cv_buggy_getaddrinfo=no ac_cv_pthread_is_default=yes ac_cv_working_tzset=yes
  ac_cv_aligned_required=no ac_cv_broken_{sem_getvalue,poll,mbstowcs,nice}=no ac_cv_wchar_t_signed=yes
  ac_cv_func_{epoll_create,epoll_create1,eventfd,timerfd_create,memfd_create,splice,copy_file_range,sendfile,vfork}=no
  ac_cv_func_{setns,unshare,process_vm_readv,mremap,sigaltstack,close_range}=no ac_cv_header_sys_{epoll,eventfd,timerfd,xattr}_h=no
  ac_cv_have_chflags=no ac_cv_have_lchflags=no ac_cv_func_ffi_closure_alloc=yes ac_cv_func_ffi_prep_{cif_var,closure_loc}=no
  py_cv_module_{_posixsubprocess,_uuid,_tkinter,_curses,_curses_panel,readline,_dbm,_gdbm,_ssl,_hashlib}=n/a
  py_cv_module_{_interpreters,_interpchannels,_interpqueues,xxlimited,xxlimited_35,xxsubtype}=n/a
)
# libffi is the glue's, which is not linked yet.
answers+=(LIBFFI_CFLAGS="-I$RECIPES/python/ffi" LIBFFI_LIBS=-lm ac_cv_lib_ffi_ffi_call=yes)
./configure --host=wasm32-unknown-linux-musl --build="$(./config.guess)" --with-build-python="$SOURCES/python3.13" --prefix=/usr \
  --disable-test-modules --enable-ipv6 --without-{ensurepip,pkg-config,mimalloc,computed-gotos,system-libmpdec} --with-tzpath=/usr/share/zoneinfo \
  CC="$LIBC/cc" AR=llvm-ar-19 READELF=true OPT='-DNDEBUG -O2' MODULE_BUILDTYPE=static \
  CPPFLAGS="-I$PWD/kernel -I$CODECS/include -I$SQLITE" LDFLAGS="-L$CODECS/lib -L$SQLITE" "${answers[@]}"

libraries=(libpython3.13.a Modules/{_decimal/libmpdec/libmpdec.a,expat/libexpat.a,_hacl/libHacl_Hash_SHA2.a})
make -j"$JOBS" "${libraries[@]}"
make pybuilddir.txt

mkdir ../lib ../include
cp "${libraries[@]}" ../lib/
cp -r Include/* pyconfig.h Modules/_hacl ../include/
cp "$(cat pybuilddir.txt)"/_sysconfigdata_*.py Lib/
mv Lib LICENSE ..
cd ..
rm -r build
