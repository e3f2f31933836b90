# promtool test rules rouse.rules.test.yml
rule_files: [rouse.rules.yml]
evaluation_interval: 1m

tests:
  - name: a host that stops answering pages, and a restart does not
    interval: 1m
    input_series:
      - {series: 'up{job="rouse", instance="lost"}', values: 1 0x20}
      - {series: 'up{job="rouse", instance="restarted"}', values: 1 1 1 1 0 0 1x20}
      - {series: 'up{job="rouse-console", instance="console"}', values: 0x20}
    alert_rule_test:
      - eval_time: 5m
        alertname: RouseDown
        exp_alerts:
          - exp_labels: {severity: critical, job: rouse, instance: lost}
            exp_annotations: {summary: "Rouse on lost does not answer, so nothing wakes its sleeping desktops."}
      - {eval_time: 5m, alertname: RouseConsoleDown, exp_alerts: []}
      - eval_time: 16m
        alertname: RouseConsoleDown
        exp_alerts:
          - exp_labels: {severity: warning, job: rouse-console, instance: console}
            exp_annotations:
              summary: "Rouse's console does not answer. The hosts go on by themselves, but new ones are not discovered."

  - name: a loop that has stopped deciding pages
    interval: 1m
    input_series:
      - {series: 'rouse_last_decision_timestamp_seconds{instance="stuck"}', values: 0x20}
      - {series: 'rouse_last_decision_timestamp_seconds{instance="well"}', values: 0+60x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: RouseNotDeciding
        exp_alerts:
          - exp_labels: {severity: critical, instance: stuck}
            exp_annotations: {summary: "Rouse on stuck has made no decision for ten minutes, or its clock is behind."}

  - name: an alert that keeps a user out pages, and the others warn later
    interval: 1m
    input_series:
      - {series: 'rouse_alerts{instance="a", kind="restore-refused"}', values: 1x20}
      - {series: 'rouse_alerts{instance="a", kind="start-failing"}', values: 0x20}
      - {series: 'rouse_alerts{instance="a", kind="training-failed"}', values: 1x20}
    alert_rule_test:
      - eval_time: 3m
        alertname: RouseDesktopsAtRisk
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, kind: restore-refused}
            exp_annotations: {summary: "restore-refused on a: a user may be without their desktop. See rouse status."}
      - {eval_time: 3m, alertname: RouseNeedsAttention, exp_alerts: []}
      - eval_time: 16m
        alertname: RouseNeedsAttention
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, kind: training-failed}
            exp_annotations: {summary: "training-failed on a. See rouse status."}

  - name: a missed ready rate warns, but neither a few unlucky logons nor observe mode does
    interval: 1m
    input_series:
      - {series: 'rouse_logons_total{instance="missing", mode="enforce"}', values: 0+5x200}
      - {series: 'rouse_cold_logons_total{instance="missing", mode="enforce"}', values: 0+1x200}
      - {series: 'rouse_ready_target_ratio{instance="missing"}', values: 0.95x200}
      - {series: 'rouse_logons_total{instance="unlucky", mode="enforce"}', values: 0+1x20 20x180}
      - {series: 'rouse_cold_logons_total{instance="unlucky", mode="enforce"}', values: 0x10 3x190}
      - {series: 'rouse_ready_target_ratio{instance="unlucky"}', values: 0.95x200}
      - {series: 'rouse_logons_total{instance="observing", mode="observe"}', values: 0+5x200}
      - {series: 'rouse_cold_logons_total{instance="observing", mode="observe"}', values: 0+1x200}
      - {series: 'rouse_ready_target_ratio{instance="observing"}', values: 0.95x200}
    alert_rule_test:
      - eval_time: 3h
        alertname: RouseReadyRateLow
        exp_alerts:
          - exp_labels: {severity: warning, instance: missing}
            exp_annotations: {summary: "Too many logons on missing found their desktop asleep this week."}

  - name: a pause that was forgotten warns after a day
    interval: 4m
    input_series:
      - {series: 'rouse_paused{instance="a"}', values: 1x370}
    alert_rule_test:
      - {eval_time: 23h, alertname: RouseLeftPaused, exp_alerts: []}
      - eval_time: 24h5m
        alertname: RouseLeftPaused
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "Rouse on a has been paused for a day. rouse resume ends that."}

  - name: lasting overload warns, and a morning's burst does not
    interval: 1m
    input_series:
      - {series: 'rouse_host_state{instance="lasting", state="overloaded"}', values: 0x30 1x40}
      - {series: 'rouse_host_state{instance="burst", state="overloaded"}', values: 0x40 1x10 0x20}
    alert_rule_test:
      - eval_time: 65m
        alertname: RouseHostOverloaded
        exp_alerts:
          - exp_labels: {severity: warning, instance: lasting, state: overloaded}
            exp_annotations: {summary: "lasting has been overloaded for most of half an hour."}
