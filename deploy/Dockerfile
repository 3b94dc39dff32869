# Build from the repository's root: docker build -f deploy/Dockerfile -t voxelforge .
FROM debian:12-slim AS build
WORKDIR /source
COPY . .
RUN scripts/package

FROM debian:12-slim
RUN --mount=from=build,source=/source/build/packages,target=/packages \
    apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates /packages/voxelforge_*.deb \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-log-init --home-dir /var/lib/voxelforge --create-home voxelforge

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/voxelforge
VOLUME /var/lib/voxelforge
# The server will not listen here without a secret and TLS, unless it is told to.
ENV VOXELFORGE_LISTEN=0.0.0.0:50051 \
    VOXELFORGE_HTTP=0.0.0.0:8080
EXPOSE 50051 8080
ENTRYPOINT ["voxelforge"]
# Run `new world.json` on the volume first. The seeds of the example worlds are public.
CMD ["serve", "--world", "/var/lib/voxelforge/world.json", "--data", "/var/lib/voxelforge/data"]
