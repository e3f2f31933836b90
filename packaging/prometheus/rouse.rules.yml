groups:
  - name: rouse
    rules:
      - alert: RouseDown
        expr: up{job="rouse"} == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Rouse on {{ $labels.instance }} does not answer, so nothing wakes its sleeping desktops."

      # The longest presence.poll that the settings allow is 5m.
      - alert: RouseNotDeciding
        expr: time() - rouse_last_decision_timestamp_seconds > 600
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Rouse on {{ $labels.instance }} has made no decision for ten minutes, or its clock is behind."

      - alert: RouseDesktopsAtRisk
        expr: rouse_alerts{kind=~"hypervisor-unreachable|start-failing|restore-refused|saved-state-lost"} > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.kind }} on {{ $labels.instance }}: a user may be without their desktop. See rouse status."

      - alert: RouseNeedsAttention
        expr: rouse_alerts{kind!~"hypervisor-unreachable|start-failing|restore-refused|saved-state-lost"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} on {{ $labels.instance }}. See rouse status."

      # More cold logons in a week than the target allows, by three standard deviations: chance alone rarely does that.
      - alert: RouseReadyRateLow
        expr: |
          instance:rouse_cold_logons:increase7d
            > instance:rouse_cold_logons_allowed:increase7d + 3 * sqrt(instance:rouse_cold_logons_allowed:increase7d) + 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Too many logons on {{ $labels.instance }} found their desktop asleep this week."

      - alert: RouseLeftPaused
        expr: rouse_paused == 1
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: "Rouse on {{ $labels.instance }} has been paused for a day. rouse resume ends that."

      - alert: RouseHostOverloaded
        expr: avg_over_time(rouse_host_state{state="overloaded"}[30m]) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has been overloaded for most of half an hour."

      - alert: RouseConsoleDown
        expr: up{job="rouse-console"} == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Rouse's console does not answer. The hosts go on by themselves, but new ones are not discovered."

  - name: rouse-weekly
    interval: 4m
    rules:
      - record: instance:rouse_cold_logons:increase7d
        expr: sum without (mode) (increase(rouse_cold_logons_total{mode="enforce"}[7d]))
      - record: instance:rouse_cold_logons_allowed:increase7d
        expr: sum without (mode) (increase(rouse_logons_total{mode="enforce"}[7d])) * (1 - rouse_ready_target_ratio)
