# One image for the coordinator, the workers and the client. From the repository's root:
#   docker build -f deploy/docker/Dockerfile -t dowser .

FROM mambaorg/micromamba:2 AS micromamba

FROM debian:12 AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /src
COPY scripts/setup scripts/find-nvcc scripts/
RUN scripts/setup --cuda --package
COPY . .
RUN --mount=type=cache,target=/root/.cache/ccache scripts/package

# No CUDA base image: the runtime is linked in, and the container engine mounts the host's driver.
FROM debian:12-slim
RUN --mount=type=bind,from=build,source=/src/dist,target=/dist \
    apt-get update \
    && apt-get install -y --no-install-recommends /dist/dowser_*.deb \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 7419 --user-group --home-dir /var/lib/dowser --no-create-home dowser \
    && install -d -o dowser -g dowser -m 0700 /var/lib/dowser /etc/dowser
ENV DOWSER_DB=/var/lib/dowser/dowser.db
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
# Some managed Kubernetes services mount the driver here.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 7419:7419
EXPOSE 7419 7420
ENTRYPOINT ["dowser"]
CMD ["--help"]
