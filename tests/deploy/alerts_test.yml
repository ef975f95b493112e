# For `promtool test rules`. Each series has a sample a minute.
rule_files:
  - ../../deploy/prometheus/alerts.yml

tests:
  - name: a job with no worker stalls, and a paused one does not
    interval: 1m
    input_series:
      - {series: 'dowser_job_info{instance="a",job_id="1",state="running"}', values: 1x40}
      - {series: 'dowser_job_work_done{instance="a",job_id="1"}', values: 0+10x10 100x29}
      - {series: 'dowser_job_devices{instance="a",job_id="1"}', values: 1x10 0x29}
      - {series: 'dowser_job_info{instance="a",job_id="2",state="paused"}', values: 1x40}
      - {series: 'dowser_job_work_done{instance="a",job_id="2"}', values: 5x40}
      - {series: 'dowser_job_devices{instance="a",job_id="2"}', values: 0x40}
    alert_rule_test:
      - {alertname: DowserJobStalled, eval_time: 20m, exp_alerts: []}
      - alertname: DowserJobStalled
        eval_time: 30m
        exp_alerts: &job_1_stalled
          - exp_labels: {instance: a, job_id: "1", state: running, severity: warning}
            exp_annotations:
              summary: Job 1 makes no progress.
              description: "`dowser status 1` says why it waits."

  - name: beside a job that gets on, one that holds devices stalls, and one that waits does not
    interval: 1m
    input_series:
      - {series: 'dowser_job_info{instance="a",job_id="1",state="running"}', values: 1x40}
      - {series: 'dowser_job_work_done{instance="a",job_id="1"}', values: 7x40}
      - {series: 'dowser_job_devices{instance="a",job_id="1"}', values: 1x40}
      - {series: 'dowser_job_info{instance="a",job_id="2",state="running"}', values: 1x40}
      - {series: 'dowser_job_work_done{instance="a",job_id="2"}', values: 0+10x40}
      - {series: 'dowser_job_devices{instance="a",job_id="2"}', values: 3x40}
      - {series: 'dowser_job_info{instance="a",job_id="3",state="running"}', values: 1x40}
      - {series: 'dowser_job_work_done{instance="a",job_id="3"}', values: 0x40}
      - {series: 'dowser_job_devices{instance="a",job_id="3"}', values: 0x40}
    alert_rule_test:
      - {alertname: DowserJobStalled, eval_time: 30m, exp_alerts: *job_1_stalled}

  - name: a quarantine is reported at once
    interval: 1m
    input_series:
      - {series: 'dowser_device_quarantined{worker="gpu1",device="cpu"}', values: 0 0 1 1}
    alert_rule_test:
      - {alertname: DowserWorkerQuarantined, eval_time: 1m, exp_alerts: []}
      - alertname: DowserWorkerQuarantined
        eval_time: 2m
        exp_alerts:
          - exp_labels: {worker: gpu1, device: cpu, severity: warning}
            exp_annotations:
              summary: Device cpu of gpu1 is quarantined.
              description: "`dowser workers` says what it got wrong. Its work is searched again."

  - name: a restart of the coordinator is not an outage
    interval: 1m
    input_series:
      - {series: 'up{job="dowser",instance="a"}', values: 1 0 0 1 0x10}
    alert_rule_test:
      - {alertname: DowserCoordinatorDown, eval_time: 6m, exp_alerts: []}
      - alertname: DowserCoordinatorDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: dowser, instance: a, severity: critical}
            exp_annotations:
              summary: The coordinator at a does not answer.
              description: Its workers wait, and go on once it is back.
