"""The Mark I as hardware: one part a file, wired together in `machine`, run by `operator`."""
