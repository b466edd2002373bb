"""Linux confinement: namespaces, Landlock, seccomp and resource limits."""
