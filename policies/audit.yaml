# For code review: commands that search and read, and the current folder read-only.
extends: default
execution:
  max_duration: 30s
  max_commands_per_script: 5000
allowed_binaries: [cat, find, grep, head, ls, nl, sort, tail, uniq, wc]
mounts:
  - {source: ., target: /work, mode: ro}
apply: never
