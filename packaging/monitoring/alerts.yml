groups:
  - name: depositd
    rules:
      - alert: DepositdDown
        expr: up{job="depositd"} == 0 or absent(up{job="depositd"})
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "depositd cannot be scraped, so no deposit may be credited" }
      - alert: DepositdCreditsStopped
        expr: max by (kind, chain) (depositd_alerts_open{kind=~"no_progress|halted|finality_stalled|provider_contradicted|chain_unfollowed|credit_unreceived"}) > 0
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.kind }} {{ $labels.chain }}: credits are held up" }
      - alert: DepositdNeedsAttention
        expr: max by (kind, chain) (depositd_alerts_open{kind!~"no_progress|halted|finality_stalled|provider_contradicted|chain_unfollowed|credit_unreceived"}) > 0
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.kind }} {{ $labels.chain }}: see the console's alerts" }
      - alert: DepositdLagging
        expr: max by (chain) (depositd_chain_lag_seconds) > 900
        for: 10m
        labels: { severity: critical }
        annotations: { summary: "The scan of {{ $labels.chain }} is {{ $value | humanizeDuration }} behind" }
      - alert: DepositdProviderErrors
        expr: rate(depositd_provider_errors_total[10m]) / rate(depositd_provider_calls_total[10m]) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Provider {{ $labels.provider }} of {{ $labels.chain }} fails a fifth of its calls" }
      - alert: DepositdActorRestarting
        expr: increase(depositd_actor_restarts_total[15m]) > 3
        labels: { severity: warning }
        annotations: { summary: "The {{ $labels.actor }} {{ $labels.chain }} keeps failing" }
      - alert: DepositdSlowWebhooks
        expr: histogram_quantile(0.5, sum by (le) (rate(depositd_delivery_latency_seconds_bucket[10m]))) > 60
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Half of the webhooks take over a minute" }
      - alert: DepositdExceptionsWaiting
        expr: sum by (chain) (max by (chain, kind) (depositd_exceptions_open)) > 0
        for: 24h
        labels: { severity: warning }
        annotations: { summary: "Exceptions on {{ $labels.chain }} have waited for a day" }
