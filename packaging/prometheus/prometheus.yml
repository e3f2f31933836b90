# Scrapes Rouse. Copy the jobs that you need into your own prometheus.yml, and the tokens and rules beside it.

rule_files:
  - rouse.rules.yml

scrape_configs:
  # Every host that the console lists. Prometheus sends one token to all targets of a job, so give each host the same
  # read.token.
  - job_name: rouse
    authorization:
      credentials_file: rouse-read.token
    # tls_config: {ca_file: fleet-ca.pem}
    # When each desktop sleeps tells when its user is at work. Remove this if your own alerts need to know.
    metric_relabel_configs:
      - {source_labels: [__name__], regex: rouse_desktop_asleep, action: drop}
    http_sd_configs:
      - url: http://127.0.0.1:9748/api/v1/discovery
        authorization:
          type: Bearer  # here Prometheus 2.42 has no default
          credentials_file: rouse-console-read.token
    # Without a console, list the hosts instead:
    # scheme: https
    # static_configs:
    #   - targets: [rack-1.example.org:9747]

  - job_name: rouse-console
    authorization:
      credentials_file: rouse-console-read.token
    static_configs:
      - targets: [127.0.0.1:9748]
