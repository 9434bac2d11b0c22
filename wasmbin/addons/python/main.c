// The python3 command.
#include <Python.h>

PyObject *PyInit__leash(void);

int main(int count, char **arguments) {
  PyImport_AppendInittab("_leash", PyInit__leash);
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  PyStatus status = PyConfig_SetBytesArgv(&config, count, arguments);
  if (!PyStatus_Exception(status)) status = Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  if (PyStatus_Exception(status)) Py_ExitStatusException(status);

  // site has imported it already, unless -S was given.
  PyObject *glue = PyImport_ImportModule("_sandbox");
  if (!glue) PyErr_Print();
  Py_XDECREF(glue);
  return Py_RunMain();
}
