# docker build -t farlight . && docker run -p 127.0.0.1:50051:50051 -p 127.0.0.1:8000:8000 farlight
ARG BASE=debian:12-slim
ARG MAMBA=mambaorg/micromamba:2

FROM ${MAMBA} AS mamba

FROM ${BASE} AS build
# Debian's GCC and CMake are too old. This GCC is pointed at Debian's headers and libraries.
COPY --from=mamba /bin/micromamba /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
    && micromamba create --quiet --yes --prefix /opt/gcc --channel conda-forge gxx=16 \
    && micromamba create --quiet --yes --prefix /opt/cmake --channel conda-forge cmake=4.4 \
    && ln -s /opt/cmake/bin/cmake /usr/local/bin/ \
    && echo /opt/gcc/lib >/etc/ld.so.conf.d/00-gcc.conf && ldconfig
ENV CC=/opt/gcc/bin/gcc CXX=/opt/gcc/bin/g++ CFLAGS=--sysroot=/ CXXFLAGS=--sysroot=/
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
