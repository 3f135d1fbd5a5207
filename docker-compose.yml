# teai on Postgres. Put TZ and POSTGRES_PASSWORD in a file named .env, then: docker compose up -d
services:
  teai:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      TZ: ${TZ:?set TZ to the club's time zone, such as Asia/Tokyo}
      # The password goes apart from the URL, so it may hold any character.
      TEAI_DATABASE_URL: postgres://teai@postgres/teai
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a long random text}
      TEAI_ADMIN_TOKEN: ${TEAI_ADMIN_TOKEN:-}
      TEAI_PUBLIC_URL: ${TEAI_PUBLIC_URL:-}
    ports:
      - "${TEAI_PUBLISH:-127.0.0.1:8080}:8080"
    volumes:
      - teai-data:/data
    stop_grace_period: 30s
    healthcheck:
      test: ["CMD", "curl", "--fail", "--silent", "http://127.0.0.1:8080/readyz"]
      interval: 10s
      timeout: 5s
      retries: 5

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: teai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a long random text}
    volumes:
      - postgres-data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because while it first sets up it answers only on its socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "teai"]
      interval: 5s
      timeout: 5s
      retries: 12

volumes:
  teai-data:
  postgres-data:
