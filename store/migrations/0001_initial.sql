-- A network is named by its key, such as 'evm:137', and never by its name in the config.
-- Busy tables have no foreign keys, whose checks would cost more than the writes themselves.

CREATE TABLE settings (
  name  text PRIMARY KEY,
  value bytea NOT NULL
);

CREATE TABLE chains (
  network     text PRIMARY KEY,
  name        text NOT NULL,
  family      text NOT NULL,
  -- Rises with each start of the scan. Only the latest may write.
  epoch       bigint NOT NULL DEFAULT 0,
  created_at  timestamptz NOT NULL,
  -- These are null until the first block is known.
  first_block bigint,
  head        bigint,
  scanned     bigint,
  finalized   bigint CHECK (finalized <= scanned)
);

-- The branch that we follow, from the newest final block up.
CREATE TABLE blocks (
  network text,
  height  bigint,
  hash    bytea NOT NULL,
  PRIMARY KEY (network, height)
);

CREATE TABLE wallets (
  family      text,
  fingerprint bytea,
  next_index  bigint NOT NULL,
  PRIMARY KEY (family, fingerprint)
);

CREATE TABLE addresses (
  seq              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id               bytea NOT NULL UNIQUE,
  family           text NOT NULL,
  -- Empty for a derived address, which is ours on every network of its family.
  network          text NOT NULL,
  address          bytea NOT NULL,
  user_id          text NOT NULL,
  label            text,
  derivation_index bigint,
  -- Earlier blocks were the business of the system that we replace.
  counts_from      bigint NOT NULL,
  created_at       timestamptz NOT NULL,
  UNIQUE (address, family, network)
);
CREATE INDEX addresses_by_user ON addresses (user_id);
CREATE INDEX addresses_by_start ON addresses (network, counts_from) WHERE counts_from > 0;

CREATE TABLE deposits (
  seq            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- Derived from the transfer's identity, so one transfer can never be two rows.
  id             bytea NOT NULL UNIQUE,
  network        text NOT NULL,
  status         text NOT NULL,
  sequence       bigint NOT NULL,
  ignored        text,
  user_id        text NOT NULL,
  asset          text NOT NULL,
  decimals       integer NOT NULL,
  -- Empty for the native coin.
  contract       bytea NOT NULL,
  amount         numeric(78) NOT NULL CHECK (amount > 0),
  from_address   bytea NOT NULL,
  to_address     bytea NOT NULL,
  tx_hash        bytea NOT NULL,
  transfer_index integer NOT NULL,
  block_number   bigint NOT NULL,
  block_hash     bytea NOT NULL,
  block_time     timestamptz NOT NULL,
  orphaned_until bigint,
  credited_at    timestamptz CHECK (credited_at IS NULL OR status = 'finalized')
);
CREATE INDEX deposits_open ON deposits (network, block_number)
  WHERE status IN ('detected', 'confirmed');
CREATE INDEX deposits_by_user ON deposits (user_id);
CREATE INDEX deposits_by_address ON deposits (to_address);
CREATE INDEX deposits_by_tx ON deposits (tx_hash);
CREATE INDEX deposits_by_time ON deposits USING brin (block_time, credited_at);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE 'a finalized deposit cannot change' USING ERRCODE = 'integrity_constraint_violation';
END $$;
CREATE TRIGGER deposits_stay_final BEFORE UPDATE OR DELETE ON deposits
  FOR EACH ROW WHEN (OLD.status = 'finalized') EXECUTE FUNCTION refuse_change();

CREATE TABLE events (
  -- Writers hold a lock until they commit, so a reader that follows seq misses nothing.
  seq        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- A credit event's id is derived from its deposit's, so this allows no second credit.
  id         bytea NOT NULL UNIQUE,
  type       text NOT NULL,
  body       text NOT NULL,
  created_at timestamptz NOT NULL
);

CREATE TABLE endpoints (
  seq              integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id               bytea NOT NULL UNIQUE,
  url              text NOT NULL,
  description      text,
  -- As the user gave them, and as the types that they stand for. Empty means all.
  enabled_events   text[] NOT NULL,
  event_types      text[] NOT NULL,
  redact_metadata  boolean NOT NULL,
  -- Sealed under the master key.
  secret           bytea NOT NULL,
  old_secret       bytea,
  old_secret_until timestamptz,
  -- Every event up to here has been tried once, or is not for this endpoint.
  tried_up_to      bigint NOT NULL,
  created_at       timestamptz NOT NULL,
  disabled_at      timestamptz,
  deleted_at       timestamptz
);

-- A row is first written with the result of the first attempt, so a success costs one write.
CREATE TABLE deliveries (
  event           bigint,
  endpoint        integer,
  status          text NOT NULL,
  attempts        integer NOT NULL,
  retries         integer NOT NULL,
  response_status integer,
  duration_ms     integer,
  error           text,
  last_attempt_at timestamptz,
  next_attempt_at timestamptz,
  PRIMARY KEY (event, endpoint)
);
CREATE INDEX deliveries_due ON deliveries (endpoint, next_attempt_at)
  WHERE next_attempt_at IS NOT NULL;
CREATE INDEX deliveries_unsettled ON deliveries (status, event) WHERE status <> 'succeeded';

CREATE VIEW untried_deliveries AS
  SELECT events.seq AS event, endpoints.seq AS endpoint
  FROM endpoints JOIN events ON events.seq > endpoints.tried_up_to
  WHERE deleted_at IS NULL
    AND (event_types = '{}' OR type = ANY (event_types))
    AND NOT EXISTS (SELECT FROM deliveries WHERE event = events.seq AND endpoint = endpoints.seq);

CREATE VIEW all_deliveries AS
  SELECT * FROM deliveries
  UNION ALL
  SELECT event, endpoint, 'pending', 0, 0, NULL, NULL, NULL, NULL, NULL FROM untried_deliveries;

CREATE TABLE idempotency_keys (
  key        bytea PRIMARY KEY,
  request    bytea NOT NULL,
  status     integer,
  -- Sealed under the master key, as it may hold an endpoint's secret.
  reply      bytea,
  created_at timestamptz NOT NULL
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
