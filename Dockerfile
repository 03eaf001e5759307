# The program links Debian 12's libraries, so it is built on Debian 12 with a newer toolchain.
FROM debian:12 AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libc6-dev
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
COPY packaging/install-toolchain /usr/local/bin/
RUN install-toolchain /opt/toolchain
ENV PATH=/opt/toolchain/bin:$PATH
COPY . /source
RUN /source/scripts/package

FROM debian:12-slim
COPY --from=build /source/build/depositd_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/depositd_*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/*
USER depositd
ENV DEPOSITD_CONFIG=/etc/depositd/depositd.toml
VOLUME /var/lib/depositd
EXPOSE 8420
ENTRYPOINT ["depositd"]
CMD ["serve"]
