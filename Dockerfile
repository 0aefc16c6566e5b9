# docker build -t farlight . && docker run -p 127.0.0.1:50051:50051 -p 127.0.0.1:8000:8000 farlight
ARG BASE=debian:12-slim

FROM ${BASE} AS build
COPY . /source
RUN /source/dev build && apt-get install -y --no-install-recommends patchelf \
    && /source/deploy/bundle /opt/farlight /source/build/farlight

FROM ${BASE}
# NVIDIA's runtime mounts its driver, but does not always tell libEGL of it.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libegl1 libegl-mesa0 libgl1-mesa-dri libopengl0 \
    && rm -rf /var/lib/apt/lists/* \
    && echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_nvidia.so.0"}}' \
        >/usr/share/glvnd/egl_vendor.d/10_nvidia.json \
    && useradd --uid 1000 --create-home farlight \
    && install -d -o farlight /home/farlight/.cache
COPY --from=build /opt/farlight /opt/farlight
USER 1000
ENV PATH=/opt/farlight:$PATH NVIDIA_DRIVER_CAPABILITIES=graphics,utility,compute
EXPOSE 50051 8000
HEALTHCHECK --interval=10s --start-period=30s \
    CMD bash -c 'exec 3<>/dev/tcp/127.0.0.1/8000 && printf "GET /readyz HTTP/1.0\r\nHost: localhost\r\n\r\n" >&3 && grep -qx ok <&3'
ENTRYPOINT ["farlight"]
CMD ["serve", "--grpc", "0.0.0.0:50051", "--http", "0.0.0.0:8000"]
