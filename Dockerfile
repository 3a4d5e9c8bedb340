# Run ./dev package first. This puts its tarball on a small Debian.
FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates tzdata && rm -rf /var/lib/apt/lists/*
ADD dist/tieout-*-linux-x86_64.tar.gz /opt/
RUN ln -s /opt/tieout-*/bin/tieout /usr/local/bin/tieout
USER nobody
WORKDIR /work
ENTRYPOINT ["tieout"]
