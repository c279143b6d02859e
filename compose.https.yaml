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
      ONEDIE_PUBLIC_GAMES: ${ONEDIE_PUBLIC_GAMES:-true}
      ONEDIE_APP_KEYS: ${ONEDIE_APP_KEYS:-}
      # It publishes no port, so only Caddy can reach it.
      ONEDIE_TRUSTED_PROXIES: "*"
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
