# Two Parley nodes on PostgreSQL and Redis.
# Put PARLEY_ADMIN_TOKEN and POSTGRES_PASSWORD into .env, and then: docker compose up --build
x-node: &node
  build: .
  environment:
    DATABASE_URL: postgresql://parley@postgres/parley
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    REDIS_URL: redis://redis
    PARLEY_ADMIN_TOKEN: ${PARLEY_ADMIN_TOKEN:?Set PARLEY_ADMIN_TOKEN to a long random value}
    PARLEY_SECRET_KEY: ${PARLEY_SECRET_KEY:-}
    PARLEY_OLD_SECRET_KEY: ${PARLEY_OLD_SECRET_KEY:-}
    PARLEY_METRICS_TOKEN: ${PARLEY_METRICS_TOKEN:-}
    PARLEY_OIDC_ISSUER: ${PARLEY_OIDC_ISSUER:-}
    PARLEY_OIDC_CLIENT_ID: ${PARLEY_OIDC_CLIENT_ID:-}
    PARLEY_OIDC_CLIENT_SECRET: ${PARLEY_OIDC_CLIENT_SECRET:-}
    PARLEY_OIDC_SCOPES: ${PARLEY_OIDC_SCOPES:-}
    PARLEY_OIDC_GROUPS_CLAIM: ${PARLEY_OIDC_GROUPS_CLAIM:-}
    PARLEY_ALLOWED_HOSTS: parley-1,parley-2,${PARLEY_ALLOWED_HOSTS:-}
    PARLEY_DRAIN_SECONDS: 5
  # One for both, since either node may write an archive.
  volumes: ['data:/data']
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  stop_grace_period: 30s
  restart: unless-stopped

services:
  parley-1:
    <<: *node
    ports: ['127.0.0.1:4001:4000']
  parley-2:
    <<: *node
    ports: ['127.0.0.1:4002:4000']
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: parley
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, parley]
      interval: 2s
      retries: 30
    restart: unless-stopped
  redis:
    image: redis:7
    # It holds nothing worth saving.
    command: [redis-server, --save, '', --appendonly, 'no']
    restart: unless-stopped

volumes:
  data:
  postgres:
