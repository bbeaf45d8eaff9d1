# See docs/deployment.md. It needs IEWEB_DOMAIN, IEWEB_SECRET_KEY and POSTGRES_PASSWORD, as in a file called .env.
x-ieweb: &ieweb
  build: .
  restart: unless-stopped
  init: true
  volumes: [data:/data, shared:/shared]
  environment:
    DATABASE_URL: postgresql://ieweb:${POSTGRES_PASSWORD:?}@database/ieweb
    REDIS_URL: redis://broker:6379/0
    IEWEB_URL: https://${IEWEB_DOMAIN:?}
    IEWEB_SECRET_KEY: ${IEWEB_SECRET_KEY:?}
    FORWARDED_ALLOW_IPS: "*" # only the proxy has a port

services:
  web:
    <<: *ieweb
    command: serve --host 0.0.0.0 --web 2 --bulk 0
    depends_on:
      database: {condition: service_healthy}
      broker: {condition: service_started}

  worker:
    <<: *ieweb
    command: worker
    depends_on: [web]

  database:
    image: postgres:15
    restart: unless-stopped
    command: postgres -c max_connections=300
    environment:
      POSTGRES_USER: ieweb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, --host=127.0.0.1, --username=ieweb], interval: 2s, retries: 30}

  broker:
    image: redis:7
    restart: unless-stopped

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${IEWEB_DOMAIN:?} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]

volumes: {data: {}, shared: {}, database: {}, certificates: {}}
