# Two nodes on one PostgreSQL, with Prometheus and Grafana. Every port is on loopback, without TLS.
# docs/operations.md says how to start it.
x-node: &node
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  command: [serve]
  environment:
    VOXELFORGE_WORLD: /etc/voxelforge/world.json
    # Nothing leaves this machine. Put a proxy with TLS before any port that you open to others.
    VOXELFORGE_DATABASE: postgresql://voxelforge@postgres/voxelforge?sslmode=disable
    VOXELFORGE_BEHIND_TLS_PROXY: "true"
    VOXELFORGE_SECRET: ${VOXELFORGE_SECRET:?set it in .env}
    VOXELFORGE_LOG_FORMAT: json
    PGPASSWORD: ${DATABASE_PASSWORD:?set it in .env}
  volumes:
    - {type: bind, source: ../private/world.json, target: /etc/voxelforge/world.json, read_only: true}
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped

services:
  node1:
    <<: *node
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]
  node2:
    <<: *node
    ports: ["127.0.0.1:50052:50051", "127.0.0.1:8081:8080"]

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: voxelforge
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    healthcheck:
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=voxelforge]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.53.0
    volumes:
      - ../prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:11.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/voxelforge.json
    volumes:
      - ./grafana-datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/voxelforge.yaml:ro
      - ../grafana/dashboard.json:/etc/grafana/dashboards/voxelforge.json:ro
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

volumes:
  postgres: {}
  prometheus: {}
