# Nothing here needs BuildKit, which Ubuntu's docker.io comes without.
FROM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN sh scripts/dist.sh "linux/$(go env GOARCH)" && mkdir /out && tar -xzf dist/fovea_*.tar.gz -C /out --no-same-owner

FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates chromium fonts-liberation fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 --user-group fovea \
    && chmod 1777 /home/fovea \
    && install -d -o fovea -g fovea /data
COPY --from=build /out/fovea /usr/local/bin/
COPY --from=build /out/LICENSE /out/THIRD_PARTY_LICENSES /usr/local/share/doc/fovea/
COPY deploy/chromium-unsandboxed /usr/local/bin/
# A --user that the image does not know would get / for a home.
ENV HOME=/home/fovea
# Kubernetes can check only a numeric user for runAsNonRoot.
USER 1000:1000
WORKDIR /data
# tini passes signals on, and reaps the processes that Chromium orphans.
ENTRYPOINT ["tini", "--", "fovea"]
CMD ["--help"]
