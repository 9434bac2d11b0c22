# Builds SQLite's library, and generates the source of its shell.

mkdir build
cd build || exit
cp -r "$SOURCES/src/sqlite3" source
make -f source/Makefile.linux-gcc TOP=source sqlite3.c shell.c
cd ..
cp build/{sqlite3.c,sqlite3.h,sqlite3ext.h,shell.c} .
rm -r build

# Processes share no memory here, so one that opens a database in WAL mode locks it and keeps the index on its heap.
# SQLite has that mode already, and this enters it for WAL alone. A reader's shared lock keeps writers out by itself.
lock='pDbFd->ctrlFlags |= UNIXFILE_EXCL; pDbFd->pInode->bProcessLock |= (pDbFd->ctrlFlags \& UNIXFILE_RDONLY) != 0;'
lock+=' if (unixFileLock(pDbFd, \&(struct flock){0})) { pDbFd->ctrlFlags \&= ~UNIXFILE_EXCL; return SQLITE_BUSY; }'
sed -i "/= unixOpenSharedMemory(/s/^/$lock/" sqlite3.c
grep -q 'bProcessLock |=' sqlite3.c

echo -DSQLITE_{THREADSAFE=0,OMIT_LOAD_EXTENSION,MAX_MMAP_SIZE=0,MAX_VARIABLE_NUMBER=250000,USE_URI,SOUNDEX} -DHAVE_{USLEEP,LOCALTIME_R} \
  -DSQLITE_ENABLE_{FTS3,FTS4,FTS5,RTREE,MATH_FUNCTIONS,COLUMN_METADATA,DBSTAT_VTAB,DBPAGE_VTAB} >flags
# shellcheck disable=SC2046 # one word for each flag
"$LIBC/cc" -O2 $(cat flags) -c sqlite3.c
llvm-ar-19 rcs libsqlite3.a sqlite3.o
rm sqlite3.c sqlite3.o
