"""Changes to modules of the library or of a project, each made just after the module has run. See ADAPTERS."""
