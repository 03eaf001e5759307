FROM debian:12 AS build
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
