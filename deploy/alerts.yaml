# Prometheus rules, for servers that are scraped as the job "usher".
groups:
  - name: usher
    rules:
      - alert: UsherDown
        expr: up{job="usher"} == 0 or usher_database_up == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} or its database does not answer" }
      - alert: UsherFailsRequests
        expr: sum by (cause) (increase(usher_request_failures_total{cause!="rate-limited"}[5m])) > 5
        labels: { severity: page }
        annotations: { summary: "Requests fail with {{ $labels.cause }}" }
      - alert: UsherIsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(usher_batch_wait_seconds_bucket[5m]))) > 1
        for: 5m
        labels: { severity: page }
        annotations: { summary: "Buyers wait over a second: see usher_commit_seconds and usher_queue_commands" }
      - alert: UsherJobsAreLate
        expr: max by (receiver) (usher_oldest_job_age_seconds) > 900
        labels: { severity: page }
        annotations: { summary: "{{ $labels.receiver }} is over 15 minutes behind" }
      - alert: UsherLoggedAnError
        expr: increase(usher_log_lines_total{level="error"}[1h]) > 0
        labels: { severity: ticket }
        annotations: { summary: "Read the log of {{ $labels.instance }}" }
      - alert: UsherOwesRefunds
        expr: max(usher_refunds_owed{status="due"}) > 0
        for: 1d
        labels: { severity: ticket }
        annotations: { summary: "Refunds are waiting to be paid by hand" }
