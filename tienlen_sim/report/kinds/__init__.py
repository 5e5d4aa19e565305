"""Which charts a report holds: a module for each kind of run, with `sections(result)`."""
