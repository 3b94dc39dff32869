global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # One job for each world.
  - job_name: voxelforge
    static_configs:
      - targets: ["node1:8080", "node2:8080"]
