# One server on SQLite, behind HTTPS. Its settings are in .env, which docs/deployment.md shows.
name: onedie-https

services:
  onedie:
    build: .
    # Or `up` would keep the old image after an upgrade.
    pull_policy: build
    restart: unless-stopped
    environment:
      ONEDIE_SHARE_URL: https://${DOMAIN:?give the server's domain in .env}
      # It publishes no port, so only Caddy can reach it.
      ONEDIE_TRUSTED_PROXIES: "*"
      # With no value here, each of these is passed on from .env or the shell.
      ONEDIE_ACCESS_LOG:
      ONEDIE_APP_KEYS:
      ONEDIE_CORS_ORIGINS:
      ONEDIE_FRAME_ANCESTORS:
      ONEDIE_LOG_CONFIG:
      ONEDIE_PUBLIC_GAMES:
      ONEDIE_RATE_LIMITS:
      ONEDIE_ROOT_PATH:
    volumes: ["games:/data"]
  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN:?give the server's domain in .env}
      UPSTREAM: onedie:8000
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on: [onedie]

volumes:
  games:
  certificates:
