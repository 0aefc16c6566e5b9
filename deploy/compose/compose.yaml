# FARLIGHT_TOKEN=$(openssl rand -hex 16) docker compose up
services:
  farlight:
    build: ../..
    image: farlight
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      FARLIGHT_TOKEN: ${FARLIGHT_TOKEN:?set it to at least 16 letters and digits}
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8000:8000"]
    volumes: ["cache:/home/farlight/.cache"]
    read_only: true
    cap_drop: [ALL]
volumes:
  cache:
