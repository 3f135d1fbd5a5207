FROM rust:1.95-slim-bookworm AS build
WORKDIR /build
COPY . .
RUN cargo build --profile dist --locked

FROM debian:bookworm-slim
# The certificates are for sources on HTTPS, and curl is for the health check.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 teai \
    && install -d -o teai -m 700 /data
COPY --from=build /build/target/dist/teai /usr/local/bin/teai
USER 10001
ENV TEAI_DATA_DIR=/data TEAI_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["teai"]
