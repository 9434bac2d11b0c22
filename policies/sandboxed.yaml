# For an autonomous agent on untrusted code or data: every command under tighter
# limits, no host files unless --mount gives some, and nothing is ever applied.
extends: default
execution:
  max_duration: 20s
  max_script_bytes: 1MiB
  max_commands_per_script: 2000
  max_subshell_depth: 16
  max_background_jobs: 8
  max_processes: 64
  max_memory_bytes: 256MiB
  max_disk_bytes: 128MiB
rate_limits:
  global: 300/minute
mounts: []
apply: never
