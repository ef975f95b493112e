# Scrapes a coordinator that demands access. docs/fleet.md shows how to make the two files.
# For an open one on loopback, keep only job_name and static_configs.
global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: dowser
    scheme: https
    authorization:
      credentials_file: dowser.token
    tls_config:
      ca_file: dowser.pem
      server_name: dowser
    static_configs:
      - targets: ["localhost:7420"]
