# For logs and text in production: text filters, and the current folder read-only.
extends: default
execution:
  max_duration: 10s
  max_commands_per_script: 500
  max_background_jobs: 0
  max_processes: 64
  max_memory_bytes: 256MiB
  max_disk_bytes: 64MiB
rate_limits:
  global: 120/minute
allowed_binaries: [
  awk, basename, cat, column, comm, cut, date, dirname, egrep, expand, fgrep, fmt, fold, gawk, grep, head,
  join, jq, ls, nl, paste, rev, sed, seq, sort, tac, tail, tr, unexpand, uniq, wc, zcat, zgrep,
]
mounts:
  - {source: ., target: /work, mode: ro}
apply: never
