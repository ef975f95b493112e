# For a host with no GPU:
#   docker compose -f compose.yaml -f compose.cpu.yaml up --detach
services:
  worker:
    command: [work, --backend, cpu]
    deploy: !reset null
