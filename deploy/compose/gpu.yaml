# docker compose -f compose.yaml -f gpu.yaml up
services:
  farlight:
    environment:
      FARLIGHT_REQUIRE_GPU: "true"
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu, graphics, utility, compute]}
