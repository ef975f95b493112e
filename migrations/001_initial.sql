-- A released migration never changes. Times are milliseconds since 1970 UTC.

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Workers cache jobs by id, so none is used twice.
  name TEXT UNIQUE,
  request_id TEXT UNIQUE,
  fingerprint TEXT NOT NULL,  -- SHA-256 of the model version, the normal spec and the input.
  kind TEXT NOT NULL,
  model_version INTEGER NOT NULL,
  layout INTEGER NOT NULL,
  subject TEXT NOT NULL,  -- The world and shape, without the seed; empty if there is no area.
  seeded INTEGER NOT NULL,
  description TEXT NOT NULL,
  work_name TEXT NOT NULL,
  cell_blocks INTEGER NOT NULL,  -- 1 if positions are blocks, 16 if chunks, 0 if there is no area.
  batched INTEGER NOT NULL,
  keep INTEGER NOT NULL,    -- Records of each batch.
  listed INTEGER NOT NULL,  -- How many of those are shown.
  unit_count INTEGER NOT NULL,
  total_work REAL NOT NULL,
  priority INTEGER NOT NULL,
  create_time_ms INTEGER NOT NULL,

  -- The rest changes as the job runs, in one transaction with the rows that it sums up.
  state TEXT NOT NULL DEFAULT 'running'
    CHECK (state IN ('running', 'paused', 'done', 'cancelled', 'failed')),
  failure TEXT NOT NULL DEFAULT '',
  end_time_ms INTEGER NOT NULL DEFAULT 0,
  active_seconds REAL NOT NULL DEFAULT 0,
  done_unit_count INTEGER NOT NULL DEFAULT 0 CHECK (done_unit_count BETWEEN 0 AND unit_count),
  done_work REAL NOT NULL DEFAULT 0,
  discarded_work REAL NOT NULL DEFAULT 0,
  tally TEXT NOT NULL DEFAULT '0',  -- In decimal, since it may pass 2^64.
  kept_count INTEGER NOT NULL DEFAULT 0,
  listed_count INTEGER NOT NULL DEFAULT 0,
  best_batch INTEGER NOT NULL DEFAULT 0,
  first_open_batch INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX jobs_by_fingerprint ON jobs (fingerprint);
CREATE INDEX jobs_by_subject ON jobs (subject);

-- Apart from jobs, whose rows are rewritten every second.
CREATE TABLE specs (
  job_id INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
  spec BLOB NOT NULL  -- A dowser.v1.JobSpec.
) STRICT;

CREATE TABLE inputs (
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  first_byte INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (job_id, first_byte)
) STRICT;

CREATE TABLE devices (
  id INTEGER PRIMARY KEY,
  access_name TEXT NOT NULL,  -- So that nobody can spoil the name of another token's device.
  worker_name TEXT NOT NULL,
  device_id TEXT NOT NULL,
  model TEXT NOT NULL DEFAULT '',
  backend TEXT NOT NULL DEFAULT '',
  version TEXT NOT NULL DEFAULT '',
  memory_bytes INTEGER NOT NULL DEFAULT 0,
  last_seen_time_ms INTEGER NOT NULL DEFAULT 0,
  passed_audit_count INTEGER NOT NULL DEFAULT 0,
  quarantine_reason TEXT NOT NULL DEFAULT '',
  UNIQUE (worker_name, device_id, access_name)
) STRICT;

-- The finished part of each lease. A job's intervals never overlap.
CREATE TABLE intervals (
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  first_unit INTEGER NOT NULL,
  end_unit INTEGER NOT NULL CHECK (end_unit > first_unit),
  device INTEGER NOT NULL REFERENCES devices,
  tally TEXT NOT NULL,
  PRIMARY KEY (job_id, first_unit)
) STRICT, WITHOUT ROWID;

-- What each device has added to each job.
CREATE TABLE contributions (
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  device INTEGER NOT NULL REFERENCES devices,
  work REAL NOT NULL,
  unchecked INTEGER NOT NULL,  -- It reported records that could not be measured again.
  PRIMARY KEY (job_id, device)
) STRICT, WITHOUT ROWID;

-- The key is the rank order.
CREATE TABLE records (
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  batch INTEGER NOT NULL,
  score INTEGER NOT NULL,
  seed INTEGER NOT NULL,
  x INTEGER NOT NULL,
  z INTEGER NOT NULL,
  variant INTEGER NOT NULL,
  detail TEXT NOT NULL,
  spare INTEGER NOT NULL DEFAULT 0,  -- Kept only to show that the list was cut short.
  PRIMARY KEY (job_id, batch, score DESC, seed, x, z, variant)
) STRICT, WITHOUT ROWID;

-- Two leases may race for a unit. When it is finished, only the winner's pieces remain.
CREATE TABLE outputs (
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  unit INTEGER NOT NULL,
  lease_id INTEGER NOT NULL,
  first_byte INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (job_id, unit, lease_id, first_byte)
) STRICT;

-- Engine errors, each with what was left of its lease.
CREATE TABLE failures (
  id INTEGER PRIMARY KEY,
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  first_unit INTEGER NOT NULL,
  end_unit INTEGER NOT NULL,
  message TEXT NOT NULL
) STRICT;
CREATE INDEX failures_by_job ON failures (job_id);

CREATE TABLE tokens (
  hash TEXT PRIMARY KEY,  -- SHA-256. A token is 256 random bits, so it needs no salt.
  name TEXT NOT NULL,
  role TEXT NOT NULL CHECK (role IN ('worker', 'reader', 'admin')),
  create_time_ms INTEGER NOT NULL,
  revoke_time_ms INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX live_tokens ON tokens (name) WHERE revoke_time_ms = 0;

CREATE TABLE imported_records (
  subject TEXT NOT NULL,
  score INTEGER NOT NULL,
  seed INTEGER NOT NULL,
  x INTEGER NOT NULL,
  z INTEGER NOT NULL,
  variant INTEGER NOT NULL,
  detail TEXT NOT NULL,
  kind TEXT NOT NULL,
  seeded INTEGER NOT NULL,
  cell_blocks INTEGER NOT NULL,
  PRIMARY KEY (subject, score DESC, seed, x, z, variant)
) STRICT, WITHOUT ROWID;

CREATE TABLE imported_ranges (
  subject TEXT NOT NULL,
  seed INTEGER NOT NULL,
  first_tile INTEGER NOT NULL,
  end_tile INTEGER NOT NULL,
  PRIMARY KEY (subject, seed, first_tile, end_tile)
) STRICT, WITHOUT ROWID;

-- The two views are public. A later migration may add columns at their ends, and do nothing else.

CREATE VIEW jobs_view AS
SELECT id, name, kind, nullif(subject, '') AS subject, description, state,
       nullif(failure, '') AS failure, priority,
       CASE WHEN done_unit_count = unit_count THEN 1.0
            ELSE min(coalesce(done_work / total_work, 0.0), 0.999999) END AS progress,
       done_work, total_work, work_name, tally,
       listed_count AS record_count,
       NOT batched AND kept_count > listed_count AS cut_short,
       datetime(create_time_ms / 1000, 'unixepoch') AS created_at,
       datetime(nullif(end_time_ms, 0) / 1000, 'unixepoch') AS ended_at,
       active_seconds
FROM jobs;

CREATE VIEW records_view AS
SELECT job_id, name AS job_name, kind, nullif(subject, '') AS subject, batch, score,
       iif(seeded, seed, NULL) AS seed, x, z,
       x * nullif(cell_blocks, 0) AS block_x, z * nullif(cell_blocks, 0) AS block_z,
       variant, nullif(detail, '') AS detail, 0 AS imported
FROM records JOIN jobs ON id = job_id
WHERE NOT spare
UNION ALL
SELECT NULL, NULL, kind, subject, 0, score, iif(seeded, seed, NULL), x, z,
       x * cell_blocks, z * cell_blocks, variant, nullif(detail, ''), 1
FROM imported_records;
