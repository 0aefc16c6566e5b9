# docker build -t farlight . && docker run -p 127.0.0.1:50051:50051 farlight
ARG BASE=debian:12-slim

FROM ${BASE} AS build
COPY . /source
RUN /source/dev bundle && tar -C /opt -xf /source/build/farlight-bundle.tar.xz \
    && rm /opt/farlight/farlight_tests

FROM ${BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends libegl1 libegl-mesa0 libgl1-mesa-dri \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home farlight
COPY --from=build /opt/farlight /opt/farlight
USER farlight
ENV PATH=/opt/farlight:$PATH
EXPOSE 50051 8000
ENTRYPOINT ["farlight"]
CMD ["serve", "--grpc", "0.0.0.0:50051", "--http", "0.0.0.0:8000"]
