# A school's server. Settings come from docker/.env; see docs/running-a-school.md.
name: sourcemark

x-app: &app
  image: sourcemark
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    SOURCEMARK_URL: ${SOURCEMARK_URL:?the address that teachers will type}
    SOURCEMARK_SECRET_KEY: ${SOURCEMARK_SECRET_KEY:?make one with openssl rand -hex 32}
    DATABASE_URL: postgres://sourcemark:${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}@postgres/sourcemark
    REDIS_URL: redis://:${REDIS_PASSWORD:?make one with openssl rand -hex 32}@redis/0
  volumes: ["models:/models"]
  depends_on:
    prepare: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, sourcemark, doctor, --alive]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  prepare:
    <<: *app
    build: {context: .., dockerfile: docker/Dockerfile}
    command: [prepare]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  web:
    <<: *app
    command: [web, --host, 0.0.0.0]
    # Loopback only: the app believes what its proxy says about each request.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, sh, /usr/local/lib/entry.sh, ready]
      interval: 30s
      timeout: 15s
      start_period: 30s

  drafts:
    <<: *app
    command: [worker, --queues, drafts, --threads, "1"]

  grading:
    <<: *app
    command: [worker, --queues, "drafts,grading", --threads, "1"]

  reading:
    <<: *app
    command: [worker, --queues, reading, --threads, "1"]

  training:
    <<: *app
    command: [worker, --queues, training, --threads, "1"]

  scheduler:
    <<: *app
    command: [scheduler]

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: sourcemark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    # A logged statement or its details would quote essays and names.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sourcemark]
      interval: 10s
      start_period: 60s

  # No volume: it holds only wake-up calls, and the scheduler sends those again.
  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 10s

volumes:
  database:
  models:
