groups:
  - name: dowser
    rules:
      - alert: DowserCoordinatorDown
        expr: up{job="dowser"} == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The coordinator at {{ $labels.instance }} does not answer.
          description: Its workers wait, and go on once it is back.

      # A running job that stands still, unless it only waits its turn: it holds no device, and
      # another job is getting on.
      - alert: DowserJobStalled
        expr: |
          dowser_job_info{state="running"}
            and on (instance, job_id) changes(dowser_job_work_done[5m]) == 0
            and on (instance, job_id) (
              dowser_job_devices > 0
                or dowser_job_devices unless on (instance) changes(dowser_job_work_done[5m]) > 0
            )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.job_id }} makes no progress.
          description: "`dowser status {{ $labels.job_id }}` says why it waits."

      - alert: DowserWorkerQuarantined
        expr: dowser_device_quarantined == 1
        labels:
          severity: warning
        annotations:
          summary: Device {{ $labels.device }} of {{ $labels.worker }} is quarantined.
          description: "`dowser workers` says what it got wrong. Its work is searched again."
