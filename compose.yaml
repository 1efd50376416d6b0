# POLYVIEW_API_KEY=... POSTGRES_PASSWORD=... docker compose up --scale worker=2
x-database: &database
  SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/polyview
  SPRING_DATASOURCE_USERNAME: polyview
  SPRING_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:?set a password for the database}

x-polyview: &polyview
  build: .
  restart: unless-stopped
  stop_grace_period: 45s
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: polyview
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set a password for the database}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=polyview]
      interval: 2s
      retries: 60

  api:
    <<: *polyview
    environment:
      <<: *database
      POLYVIEW_ROLE: api
      POLYVIEW_API_KEY: ${POLYVIEW_API_KEY:?set the initial admin key}
    ports:
      - 127.0.0.1:8080:8080

  worker:
    <<: *polyview
    environment:
      <<: *database
      POLYVIEW_ROLE: worker

volumes:
  postgres:
