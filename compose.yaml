# Two servers that share one PostgreSQL. Put POSTGRES_PASSWORD=… and any settings in .env.
# The password goes into a URL, so keep it to letters and digits.
x-server: &server
  build: .
  pull_policy: build
  restart: unless-stopped
  environment:
    ONEDIE_DATABASE_URL: postgresql://onedie:${POSTGRES_PASSWORD:?choose a password}@database/onedie
    # A proxy on this machine reaches the servers from the gateway of the network below.
    ONEDIE_TRUSTED_PROXIES: 172.30.57.1
    # With no value here, each of these is passed on from .env or the shell.
    ONEDIE_ACCESS_LOG:
    ONEDIE_APP_KEYS:
    ONEDIE_CORS_ORIGINS:
    ONEDIE_FRAME_ANCESTORS:
    ONEDIE_LOG_CONFIG:
    ONEDIE_PUBLIC_GAMES:
    ONEDIE_RATE_LIMITS:
    ONEDIE_ROOT_PATH:
    ONEDIE_SHARE_URL:
  depends_on:
    database:
      condition: service_healthy

services:
  first:
    <<: *server
    ports: ["127.0.0.1:8001:8000"]
  second:
    <<: *server
    ports: ["127.0.0.1:8002:8000"]
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: onedie
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: ["games:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets the database up listens only on a socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "onedie"]
      interval: 2s
      retries: 30

networks:
  default:
    ipam:
      config: [{subnet: 172.30.57.0/24, gateway: 172.30.57.1}]

volumes:
  games:
