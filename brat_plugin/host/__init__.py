"""Running a real Brat in a child process. `process` is the parent's side, and `worker` the child's."""
