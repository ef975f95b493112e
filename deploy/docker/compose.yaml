# A coordinator, and a worker on every GPU of this host. From this folder:
#   docker compose up --detach
#   docker compose exec coordinator dowser submit clump --tiles 0:1000 --wait
name: dowser

x-dowser: &dowser
  image: dowser
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *dowser
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    command: [serve, --listen, "0.0.0.0:7419", --http, "0.0.0.0:7420"]
    environment:
      # The address in the access files that it makes for other hosts.
      DOWSER_ADVERTISE: ${DOWSER_ADVERTISE:-localhost:7419}
      # For client commands inside this container.
      DOWSER_ACCESS: /var/lib/dowser/admin.access
      DOWSER_SERVER: 127.0.0.1:7419
    ports:
      - "7419:7419"
      - "127.0.0.1:7420:7420"
    volumes:
      - state:/var/lib/dowser
    healthcheck:
      test: [CMD, dowser, workers, --quiet]
      interval: 10s
      start_period: 1m
    restart: unless-stopped

  # Makes the worker's access file once, so that the worker never sees the admin's.
  enrol:
    <<: *dowser
    entrypoint: [sh, -ec]
    command:
      - |
        test -s /etc/dowser/worker.access ||
          dowser access create "compose-$$(date +%s)" --role worker > /etc/dowser/worker.access
    environment:
      DOWSER_ACCESS: /var/lib/dowser/admin.access
      DOWSER_SERVER: coordinator:7419
    volumes:
      - state:/var/lib/dowser:ro
      - worker-access:/etc/dowser
    depends_on:
      coordinator: {condition: service_healthy}

  worker:
    <<: *dowser
    command: [work, --backend, cuda]
    environment:
      DOWSER_ACCESS: /etc/dowser/worker.access
      DOWSER_SERVER: coordinator:7419
      DOWSER_NAME: compose
      CUDA_CACHE_PATH: /tmp
    volumes:
      - worker-access:/etc/dowser:ro
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}
    depends_on:
      enrol: {condition: service_completed_successfully}
    restart: unless-stopped

volumes:
  state:
  worker-access:
