// libffi's part, for ctypes: its data types, and an error for every call.
#include <Python.h>

#include "ffi/ffi.h"

#define TYPE(name, c_type, code) ffi_type ffi_type_##name = {sizeof(c_type), _Alignof(c_type), FFI_TYPE_##code}

TYPE(void, char, VOID);
TYPE(float, float, FLOAT);
TYPE(double, double, DOUBLE);
TYPE(longdouble, long double, LONGDOUBLE);
TYPE(pointer, void *, POINTER);
TYPE(uint8, uint8_t, UINT8);
TYPE(uint16, uint16_t, UINT16);
TYPE(uint32, uint32_t, UINT32);
TYPE(uint64, uint64_t, UINT64);
TYPE(sint8, int8_t, SINT8);
TYPE(sint16, int16_t, SINT16);
TYPE(sint32, int32_t, SINT32);
TYPE(sint64, int64_t, SINT64);

ffi_status ffi_prep_cif(ffi_cif *cif, ffi_abi abi, unsigned count, ffi_type *result, ffi_type **arguments) { return FFI_OK; }

ffi_status ffi_prep_closure(ffi_closure *closure, ffi_cif *cif, void (*run)(ffi_cif *, void *, void **, void *), void *data) {
  return FFI_OK;
}

// ctypes looks for an exception only after a call into Python's own API, so any other ends in a SystemError that this one causes.
void ffi_call(ffi_cif *cif, void (*function)(void), void *result, void **arguments) {
  PyGILState_STATE state = PyGILState_Ensure();
  PyErr_SetString(PyExc_NotImplementedError, "ctypes cannot call C functions in the leash sandbox");
  PyGILState_Release(state);
  memset(result, 0, sizeof(ffi_arg));
}

void *ffi_closure_alloc(size_t size, void **code) { return *code = malloc(size); }
void ffi_closure_free(void *closure) { free(closure); }
