// _leash: what the glue in lib cannot do in Python. A new host call gets a function here.
#include <Python.h>

#include "child.h"
#include "internal/Hacl_Hash_SHA2.h"
#include "request.h"

// to_strings returns a view of a list of bytes, which ends in NULL and is to be freed.
static char **to_strings(PyObject *list) {
  Py_ssize_t count = PyList_GET_SIZE(list);
  char **strings = PyMem_Calloc(count + 1, sizeof *strings);
  if (!strings) return (char **)PyErr_NoMemory();
  for (Py_ssize_t i = 0; i < count; i++) {
    if (PyBytes_AsStringAndSize(PyList_GET_ITEM(list, i), &strings[i], NULL) < 0) {
      PyMem_Free(strings);
      return NULL;
    }
  }
  return strings;
}

static int place_files(struct spawn *child, PyObject *files) {
  PyObject *key, *value;
  for (Py_ssize_t at = 0; PyDict_Next(files, &at, &key, &value);) {
    int target = PyLong_AsInt(key), source = PyLong_AsInt(value);
    if (PyErr_Occurred()) return -1;
    if (target < 0 || target >= SPAWN_MAX_FILES) return PyErr_SetString(PyExc_ValueError, "bad descriptor"), -1;
    child->files[target] = source;
  }
  return 0;
}

static PyObject *spawn(PyObject *module, PyObject *args) {
  enum { STANDARD_STREAMS = 3 };
  struct spawn child = {0};
  PyObject *arguments, *environment, *files, *result = NULL;
  int inherits;
  if (!PyArg_ParseTuple(args, "yO!O!yO!pK", &child.path, &PyList_Type, &arguments, &PyList_Type, &environment, &child.folder,
                        &PyDict_Type, &files, &inherits, &child.default_signals)) {
    return NULL;
  }
  spawn_inherit(&child);
  for (int fd = STANDARD_STREAMS; !inherits && fd < SPAWN_MAX_FILES; fd++) child.files[fd] = -1;
  if (place_files(&child, files) == 0 && (child.arguments = to_strings(arguments)) && (child.environment = to_strings(environment))) {
    long pid = spawn_start(&child);
    errno = -pid;
    result = pid < 0 ? PyErr_SetFromErrno(PyExc_OSError) : PyLong_FromLong(pid);
  }
  PyMem_Free((void *)child.arguments);
  PyMem_Free((void *)child.environment);
  return result;
}

static PyObject *report_missing(PyObject *module, PyObject *args) {
  PyObject *arguments, *environment;
  if (!PyArg_ParseTuple(args, "O!O!", &PyList_Type, &arguments, &PyList_Type, &environment)) return NULL;
  char **words = to_strings(arguments), **variables = words ? to_strings(environment) : NULL;
  if (variables) spawn_report_missing(words, variables);
  PyMem_Free(words);
  PyMem_Free(variables);
  return variables ? Py_NewRef(Py_None) : NULL;
}

// os.environ misses what putenv has set.
static PyObject *environment(PyObject *module, PyObject *unused) {
  PyObject *list = PyList_New(0);
  for (char **variable = environ; list && variable && *variable; variable++) {
    PyObject *item = PyBytes_FromString(*variable);
    if (!item || PyList_Append(list, item) < 0) Py_CLEAR(list);
    Py_XDECREF(item);
  }
  return list;
}

static PyObject *http(PyObject *module, PyObject *unused) {
  long fd = request_open();
  errno = -fd;
  return fd < 0 ? PyErr_SetFromErrno(PyExc_OSError) : PyLong_FromLong(fd);
}

enum { BLOCK = 64, DIGEST = 32, STATE_WORDS = 8 };

// stretch is PBKDF2's loop for SHA-256, which password hashers run about a million times.
static PyObject *stretch(PyObject *module, PyObject *args) {
  uint8_t *pads[2], *first, sum[DIGEST];
  Py_ssize_t sizes[3], rounds;
  if (!PyArg_ParseTuple(args, "y#y#y#n", &pads[0], &sizes[0], &pads[1], &sizes[1], &first, &sizes[2], &rounds)) return NULL;
  if (sizes[0] != BLOCK || sizes[1] != BLOCK || sizes[2] != DIGEST) return PyErr_Format(PyExc_ValueError, "wrong size");
  uint32_t padded[2][STATE_WORDS], state[STATE_WORDS];
  for (int side = 0; side < 2; side++) {
    Hacl_Hash_SHA2_sha256_init(padded[side]);
    Hacl_Hash_SHA2_sha256_update_nblocks(BLOCK, pads[side], padded[side]);
  }
  // Each message is a pad and a digest, so its last block always ends with the same marker and count of bits.
  uint8_t block[BLOCK] = {[DIGEST] = 0x80, [BLOCK - 2] = (BLOCK + DIGEST) * 8 >> 8};
  memcpy(block, first, DIGEST);
  memcpy(sum, first, DIGEST);
  while (rounds-- > 0) {
    for (int side = 0; side < 2; side++) {
      memcpy(state, padded[side], sizeof state);
      Hacl_Hash_SHA2_sha256_update_nblocks(BLOCK, block, state);
      Hacl_Hash_SHA2_sha256_finish(state, block);
    }
    for (int i = 0; i < DIGEST; i++) sum[i] ^= block[i];
  }
  return PyBytes_FromStringAndSize((char *)sum, DIGEST);
}

PyObject *PyInit__leash(void) {
  static PyMethodDef functions[] = {
      {"spawn", spawn, METH_VARARGS},
      {"report_missing", report_missing, METH_VARARGS},
      {"environment", environment, METH_NOARGS},
      {"http", http, METH_NOARGS},
      {"stretch_sha256", stretch, METH_VARARGS},
      {NULL},
  };
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_leash", "The sandbox's own calls.", 0, functions};
  return PyModuleDef_Init(&definition);
}
