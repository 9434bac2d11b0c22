# For code review: commands that search and read, and the current folder read-only.
extends: default
allowed_binaries: [cat, find, grep, head, ls, nl, sort, tail, uniq, wc]
mounts:
  - {source: ., target: /work, mode: ro}
apply: never
