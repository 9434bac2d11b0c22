# For development and local exploration: every command, and the current folder as an overlay.
execution:
  max_duration: 30s
  max_requested_duration: 10m
  max_output_bytes: 30000
  max_script_bytes: 4MiB
  max_commands_per_script: 100000
  max_subshells: 0
  max_subshell_depth: 32
  max_background_jobs: 32
  max_processes: 256
  max_memory_bytes: 512MiB
  max_disk_bytes: 512MiB
rate_limits:
  global: 600/minute
allowed_binaries: ["*"]
blocked_patterns: ["rm -rf /", "rm -rf ~", "mkfs", "dd if="]
mounts:
  - {source: ., target: /work, mode: overlay}
apply: ask
