-- A network is named by its key, such as 'evm:137', and never by its name in the config.
-- Busy tables have no foreign keys, whose checks would cost more than the writes themselves.

-- Each version of the master key that a secret may be under, with a text that only it can open.
CREATE TABLE master_keys (
  version integer PRIMARY KEY,
  proof   bytea NOT NULL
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
  finalized   bigint CHECK (finalized <= scanned),
  -- The chain's clock: every transfer timed before this is final and recorded.
  final_time  timestamptz,
  -- The blocks up to here have been read a second time.
  audited     bigint,
  audit_time  timestamptz,
  -- All that was in the mempool by then has been read. Null if we do not look there.
  mempool_time timestamptz,
  is_paused   boolean NOT NULL DEFAULT false,
  -- Where an operator has told the scan to go on, once its trail is dropped.
  restart_at  bigint,
  -- Those in use, as of the latest epoch.
  providers   bytea[] NOT NULL DEFAULT '{}',
  -- The one whose top-ups its scan knows to be no deposits.
  gas_wallet  bytea,
  restored_at timestamptz,
  -- The last address that reconciliation has checked in rotation.
  rotated_to  bigint NOT NULL DEFAULT 0,
  -- What its owner last saw, for other processes to show.
  seen_head   bigint NOT NULL DEFAULT 0,
  scan_gap    bigint NOT NULL DEFAULT 0,
  state       text NOT NULL DEFAULT 'syncing',
  reason      text NOT NULL DEFAULT ''
);

-- Each rises with a change that other processes must hear of.
CREATE TABLE revisions (
  topic  text PRIMARY KEY,
  number bigint NOT NULL
);

-- What the API has added, or has changed about a provider of the config. Null leaves it as it is.
CREATE TABLE providers (
  seq         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id          bytea NOT NULL UNIQUE,
  network     text NOT NULL,
  is_added    boolean NOT NULL DEFAULT false,
  is_disabled boolean NOT NULL DEFAULT false,
  -- JSON, sealed under the master key.
  settings    bytea,
  calls_day   timestamptz NOT NULL DEFAULT 'epoch',
  calls       bigint NOT NULL DEFAULT 0,
  trouble     text NOT NULL DEFAULT ''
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
  mode             text NOT NULL,
  user_id          text CHECK ((user_id IS NOT NULL) = (mode = 'permanent')),
  label            text,
  derivation_index bigint,
  -- Earlier blocks were the business of the system that we replace.
  counts_from      bigint NOT NULL,
  created_at       timestamptz NOT NULL,
  retired_at       timestamptz,
  -- Null until an order has used it.
  allocated_at     timestamptz,
  -- When a single address is next free. Null while an order has it, and for ever if derived.
  free_at          timestamptz,
  UNIQUE (address, family, network)
);
CREATE INDEX addresses_by_user ON addresses (user_id);
CREATE INDEX addresses_in_pools ON addresses (network, mode, free_at)
  WHERE mode <> 'permanent' AND network <> '';
CREATE INDEX addresses_by_start ON addresses (network, counts_from) WHERE counts_from > 0;

CREATE TABLE deposits (
  seq            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- Derived from the transfer's identity, so one transfer can never be two rows.
  id             bytea NOT NULL UNIQUE,
  network        text NOT NULL,
  status         text NOT NULL,
  sequence       bigint NOT NULL,
  purpose        text NOT NULL,
  ignored        text,
  problem        text,
  user_id        text,
  order_id       bytea,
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
  recorded_at    timestamptz NOT NULL,
  credited_at    timestamptz CHECK (credited_at IS NULL OR status = 'finalized'),
  reference      text,
  witness        text NOT NULL,
  finalized_at   timestamptz,
  -- Where the node placed it in its transaction. On Bitcoin, the number of its output.
  tx_position    bigint NOT NULL,
  maturity       integer NOT NULL
);
CREATE INDEX deposits_open ON deposits (network, block_number)
  WHERE status IN ('detected', 'confirmed');
CREATE INDEX deposits_orphaned ON deposits (network) WHERE orphaned_until IS NOT NULL;
CREATE INDEX deposits_unfinished ON deposits (status, seq) WHERE status <> 'finalized';
CREATE INDEX deposits_by_network ON deposits (network, seq);
CREATE INDEX deposits_by_user ON deposits (user_id);
CREATE INDEX deposits_by_address ON deposits (to_address);
CREATE INDEX deposits_by_tx ON deposits (tx_hash);
CREATE INDEX deposits_by_reference ON deposits (reference) WHERE reference IS NOT NULL;
-- So an order has one payment.finalized at most.
CREATE UNIQUE INDEX deposits_by_order ON deposits (order_id) WHERE purpose = 'order';
CREATE INDEX deposits_by_block_time ON deposits (block_time, seq);
CREATE INDEX deposits_by_credit_time ON deposits (credited_at, seq) WHERE credited_at IS NOT NULL;
CREATE INDEX deposits_by_booking ON deposits USING brin (finalized_at);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE 'a final record in % cannot change', TG_TABLE_NAME
    USING ERRCODE = 'integrity_constraint_violation';
END $$;
CREATE TRIGGER deposits_stay BEFORE DELETE ON deposits
  FOR EACH ROW WHEN (OLD.status = 'finalized') EXECUTE FUNCTION refuse_change();
-- A person may still credit one that is uncredited, and the ledger may give its reference.
CREATE TRIGGER deposits_stay_final BEFORE UPDATE ON deposits FOR EACH ROW
  WHEN (OLD.status = 'finalized' AND (
    (OLD.status, OLD.purpose, OLD.amount, OLD.to_address, OLD.block_hash)
      <> (NEW.status, NEW.purpose, NEW.amount, NEW.to_address, NEW.block_hash)
    OR OLD.credited_at IS NOT NULL
      AND (OLD.credited_at, OLD.user_id) IS DISTINCT FROM (NEW.credited_at, NEW.user_id)))
  EXECUTE FUNCTION refuse_change();

CREATE TABLE orders (
  seq               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id                bytea NOT NULL UNIQUE,
  merchant_order_id text NOT NULL UNIQUE,
  -- A hash of what was asked for, to know a repeat.
  request           bytea NOT NULL,
  amount            numeric NOT NULL CHECK (amount > 0),
  requested_amount  numeric NOT NULL,
  user_id           text,
  metadata          text,
  expires_at        timestamptz NOT NULL,
  checkout_secret   text NOT NULL,
  title             text,
  description       text,
  success_url       text,
  cancel_url        text,
  status            text NOT NULL,
  sequence          bigint NOT NULL,
  deposit_id        bytea,
  -- Each status so far, and its time in Unix milliseconds.
  timeline          text[] NOT NULL,
  timeline_at       bigint[] NOT NULL
);
CREATE INDEX orders_unpaid ON orders (expires_at) WHERE status IN ('created', 'reverted');
CREATE INDEX orders_by_user ON orders (user_id) WHERE user_id IS NOT NULL;

CREATE TABLE instructions (
  order_id   bytea,
  position   integer,
  network    text NOT NULL,
  asset      text NOT NULL,
  contract   bytea NOT NULL,
  address    bytea NOT NULL,
  amount     numeric(78) NOT NULL,
  not_before timestamptz,
  after_block bigint,
  PRIMARY KEY (order_id, position)
);

-- Transactions that were seen in the mempool in time to pay an order.
CREATE TABLE pending_payments (
  network  text,
  tx_hash  bytea,
  order_id bytea,
  since    timestamptz NOT NULL,
  -- The head when it had left the mempool. If it was mined, that was by this block.
  gone_at  bigint,
  PRIMARY KEY (network, tx_hash, order_id)
);
CREATE INDEX pending_payments_by_order ON pending_payments (order_id);

-- Which order had which address, and when.
CREATE TABLE allocations (
  seq        bigint GENERATED ALWAYS AS IDENTITY,
  order_id   bytea,
  family     text,
  address    bytea,
  amount     numeric NOT NULL,
  started_at timestamptz NOT NULL,
  -- These are null while the order is open. It rests between them.
  ended_at   timestamptz,
  free_at    timestamptz,
  PRIMARY KEY (order_id, family, address)
);
CREATE INDEX allocations_by_address ON allocations (address, seq);
CREATE INDEX allocations_by_amount ON allocations (address, amount, seq);
CREATE UNIQUE INDEX allocations_open ON allocations (address, family, amount) WHERE free_at IS NULL;

CREATE TABLE exceptions (
  seq        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id         bytea NOT NULL UNIQUE,
  kind       text NOT NULL,
  is_open    boolean NOT NULL,
  network    text NOT NULL,
  tx_hash    bytea NOT NULL,
  deposit_id bytea,
  order_id   bytea,
  -- Of a rejection: its delivery, and the ledger's reply.
  endpoint   integer,
  event      bigint,
  code       bigint,
  message    text,
  -- Of a balance mismatch.
  address    bytea,
  asset      text,
  difference text,
  block      bigint,
  sequence   bigint NOT NULL,
  predates_restore boolean NOT NULL
);
CREATE INDEX exceptions_open ON exceptions (seq) WHERE is_open;
CREATE INDEX exceptions_by_deposit ON exceptions (deposit_id);
CREATE INDEX exceptions_by_order ON exceptions (order_id) WHERE order_id IS NOT NULL;

CREATE TABLE exception_steps (
  exception_id bytea,
  position     integer,
  action       text NOT NULL,
  at           timestamptz NOT NULL,
  actor        text,
  note         text,
  user_id      text,
  reference    text,
  is_proposal  boolean NOT NULL,
  PRIMARY KEY (exception_id, position)
);
CREATE TRIGGER exception_steps_stay BEFORE UPDATE OR DELETE ON exception_steps
  FOR EACH ROW EXECUTE FUNCTION refuse_change();

CREATE TABLE api_keys (
  seq        integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id         bytea NOT NULL UNIQUE,
  -- Never used again, as it signs what the key has done.
  name       text NOT NULL UNIQUE,
  scope      text NOT NULL,
  -- A bearer key's SHA-256; or a signing key, sealed under the master key.
  is_signing boolean NOT NULL,
  secret     bytea NOT NULL,
  networks   text[] NOT NULL,
  rate_limit bigint,
  created_at timestamptz NOT NULL,
  revoked_at timestamptz
);

CREATE TABLE used_signatures (
  expires_at timestamptz,
  signature  bytea,
  PRIMARY KEY (expires_at, signature)
);

CREATE TABLE events (
  -- Writers hold a lock until they commit, so a reader that follows seq misses nothing.
  seq        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- A credit event's id is derived from its deposit's, so this allows no second credit.
  id         bytea NOT NULL UNIQUE,
  type       text NOT NULL,
  body       text NOT NULL,
  order_id   bytea,
  created_at timestamptz NOT NULL
);
CREATE INDEX events_by_order ON events (order_id) WHERE order_id IS NOT NULL;

CREATE TABLE endpoints (
  seq              integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id               bytea NOT NULL UNIQUE,
  url              text NOT NULL,
  description      text,
  -- As the user gave them, and as the types that they stand for. Empty means all.
  enabled_events   text[] NOT NULL,
  event_types      text[] NOT NULL,
  redact_metadata  boolean NOT NULL,
  -- Whether a reply's body holds the verdict, and where in it the ledger's reference is.
  reads_reply      boolean NOT NULL,
  reference_path   text,
  -- Its own schedule, such as {30s,1m}; null for the configured one.
  retry_after      text[],
  -- Sealed under the master key.
  secret           bytea NOT NULL,
  old_secret       bytea,
  old_secret_until timestamptz,
  -- Every event up to here has been tried once, or is not for this endpoint.
  tried_up_to      bigint NOT NULL,
  -- Rises with each start of its notifier. Only the latest may write.
  epoch            bigint NOT NULL DEFAULT 0,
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
  -- The start of the receiver's reply, which may be any bytes.
  reply           bytea,
  last_attempt_at timestamptz,
  next_attempt_at timestamptz,
  PRIMARY KEY (event, endpoint)
);
CREATE INDEX deliveries_due ON deliveries (endpoint, next_attempt_at)
  WHERE next_attempt_at IS NOT NULL;
CREATE INDEX deliveries_unsettled ON deliveries (status, event) WHERE status <> 'succeeded';

-- A delivery's row has its latest attempt, and those before it move here.
CREATE TABLE earlier_attempts (
  event           bigint,
  endpoint        integer,
  attempts        integer,
  response_status integer,
  duration_ms     integer,
  error           text,
  reply           bytea,
  last_attempt_at timestamptz,
  PRIMARY KEY (event, endpoint, attempts)
);

CREATE FUNCTION keep_attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO earlier_attempts
  VALUES (OLD.event, OLD.endpoint, OLD.attempts, OLD.response_status, OLD.duration_ms, OLD.error,
          OLD.reply, OLD.last_attempt_at)
  ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;
CREATE TRIGGER attempts_kept AFTER UPDATE ON deliveries FOR EACH ROW
  WHEN (OLD.attempts > 0 AND NEW.attempts > OLD.attempts) EXECUTE FUNCTION keep_attempt();

-- Counts by the minute, for charts. They are kept for eight days.
CREATE TABLE deposit_counts (
  minute  timestamptz,
  network text,
  count   bigint NOT NULL,
  PRIMARY KEY (minute, network)
);

CREATE TABLE latency_counts (
  minute   timestamptz,
  endpoint integer,
  up_to_ms bigint,
  count    bigint NOT NULL,
  PRIMARY KEY (minute, endpoint, up_to_ms)
);

CREATE VIEW untried_deliveries AS
  SELECT events.seq AS event, endpoints.seq AS endpoint
  FROM endpoints JOIN events ON events.seq > endpoints.tried_up_to
  -- These bounds say nothing new, but have the planner read only the backlog.
  WHERE events.seq > (SELECT min(tried_up_to) FROM endpoints WHERE deleted_at IS NULL)
    AND events.seq <= (SELECT max(seq) FROM events)
    AND deleted_at IS NULL
    AND (event_types = '{}' OR type = ANY (event_types))
    AND NOT EXISTS (SELECT FROM deliveries WHERE event = events.seq AND endpoint = endpoints.seq);

CREATE VIEW all_deliveries AS
  SELECT * FROM deliveries
  UNION ALL
  SELECT event, endpoint, 'pending', 0, 0, NULL, NULL, NULL, NULL, NULL, NULL
  FROM untried_deliveries;

CREATE TABLE idempotency_keys (
  key        bytea PRIMARY KEY,
  request    bytea NOT NULL,
  status     integer,
  -- Sealed under the master key, as it may hold an endpoint's secret.
  reply      bytea,
  created_at timestamptz NOT NULL
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

CREATE TABLE rescans (
  seq         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id          bytea NOT NULL UNIQUE,
  network     text NOT NULL,
  tx_hash     bytea,
  from_block  bigint,
  to_block    bigint,
  next_block  bigint,
  is_dry_run  boolean NOT NULL,
  actor       text NOT NULL,
  found_count bigint NOT NULL,
  found       text NOT NULL,
  error       text,
  created_at  timestamptz NOT NULL,
  ended_at    timestamptz
);
CREATE INDEX rescans_open ON rescans (seq) WHERE ended_at IS NULL;

-- Changes of our balances that are no deposits. Outflows are negative.
CREATE TABLE movements (
  id           bytea PRIMARY KEY,
  network      text NOT NULL,
  kind         text NOT NULL,
  address      bytea NOT NULL,
  contract     bytea NOT NULL,
  amount       numeric NOT NULL,
  -- Empty for what a balance has shown.
  tx_hash      bytea NOT NULL,
  block_number bigint NOT NULL,
  booked_at    timestamptz NOT NULL
);
CREATE INDEX movements_by_address ON movements (address);
CREATE TRIGGER movements_stay BEFORE UPDATE OR DELETE ON movements
  FOR EACH ROW EXECUTE FUNCTION refuse_change();

-- What reconciliation knows of one asset at one address; see core/account.hpp.
CREATE TABLE accounts (
  network       text,
  address       bytea,
  contract      bytea,
  -- The first block in which we watched it. Null if it is ours only on another network.
  counts_from   bigint,
  opening       numeric,
  is_estimated  boolean NOT NULL DEFAULT false,
  difference    numeric NOT NULL DEFAULT 0,
  checked_block bigint NOT NULL DEFAULT 0,
  exception_id  bytea,
  accepted      numeric NOT NULL DEFAULT 0,
  is_due        boolean NOT NULL,
  suspect       numeric,
  readings      integer NOT NULL DEFAULT 0,
  balance       numeric,
  low           bigint,
  high          bigint,
  PRIMARY KEY (network, address, contract)
);
CREATE INDEX accounts_due ON accounts (network, high) WHERE is_due;
CREATE INDEX accounts_differing ON accounts (network) WHERE difference <> 0;

CREATE TABLE reports (
  seq         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id          bytea NOT NULL UNIQUE,
  network     text NOT NULL,
  period_from timestamptz NOT NULL,
  period_to   timestamptz NOT NULL,
  -- Null for one that the schedule has made.
  actor       text,
  created_at  timestamptz NOT NULL,
  started_at  timestamptz,
  ended_at    timestamptz,
  due         bigint NOT NULL,
  checked     bigint NOT NULL,
  unchecked   bigint NOT NULL,
  -- JSON, once it has ended.
  result      text
);
CREATE INDEX reports_by_network ON reports (network, seq);

-- Final funds by the books: deposits, movements, and what reconciliation has found besides.
CREATE TABLE holdings (
  seq           bigint GENERATED ALWAYS AS IDENTITY,
  network       text,
  address       bytea,
  contract      bytea,
  amount        numeric NOT NULL,
  -- Sweeps in a row that did not succeed, what it held at the last, and when the next may begin.
  failures      integer NOT NULL DEFAULT 0,
  failed_amount numeric NOT NULL DEFAULT 0,
  retry_at      timestamptz NOT NULL DEFAULT 'epoch',
  PRIMARY KEY (address, network, contract)
);
CREATE INDEX holdings_by_seq ON holdings (seq);
CREATE INDEX holdings_by_amount ON holdings (network, contract, amount, seq) WHERE amount > 0;

-- The sum of the holdings above zero.
CREATE TABLE unswept (
  network  text,
  contract bytea,
  amount   numeric NOT NULL,
  PRIMARY KEY (network, contract)
);

CREATE TYPE change AS (network text, address bytea, contract bytea, amount numeric);

CREATE FUNCTION change_holdings(changes change[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF changes = '{}' THEN RETURN; END IF;
  WITH sums AS (
    SELECT network, address, contract, sum(amount) AS added FROM unnest(changes)
    GROUP BY 1, 2, 3 HAVING sum(amount) <> 0
  ), changed AS (
    INSERT INTO holdings (network, address, contract, amount) SELECT * FROM sums
    ON CONFLICT (address, network, contract) DO UPDATE SET amount = holdings.amount + excluded.amount
    RETURNING network, address, contract, amount)
  INSERT INTO unswept
  SELECT network, contract, sum(greatest(amount, 0) - greatest(amount - added, 0))
  FROM (SELECT network, contract, sum(amount) AS amount, sum(added) AS added
        FROM (SELECT *, 0 AS added FROM changed
              UNION ALL SELECT network, address, contract, 0, added FROM sums) AS both_sides
        GROUP BY network, address, contract) AS each_holding
  GROUP BY 1, 2
  ON CONFLICT (network, contract) DO UPDATE SET amount = unswept.amount + excluded.amount;
END $$;

CREATE FUNCTION tally_deposits() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  changes change[] := ARRAY(
    SELECT (network, to_address, contract, amount)::change FROM added WHERE status = 'finalized');
BEGIN
  IF TG_OP = 'UPDATE' THEN
    changes := changes || ARRAY(
      SELECT (network, to_address, contract, -amount)::change FROM gone WHERE status = 'finalized');
  ELSE
    INSERT INTO deposit_counts
    SELECT date_trunc('minute', block_time), network, count(*) FROM added WHERE ignored IS NULL
    GROUP BY 1, 2
    ON CONFLICT (minute, network) DO UPDATE SET count = deposit_counts.count + excluded.count;
  END IF;
  PERFORM change_holdings(changes);
  RETURN NULL;
END $$;
CREATE TRIGGER deposits_tallied AFTER INSERT ON deposits REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION tally_deposits();
CREATE TRIGGER deposits_tallied_later AFTER UPDATE ON deposits
  REFERENCING NEW TABLE AS added OLD TABLE AS gone
  FOR EACH STATEMENT EXECUTE FUNCTION tally_deposits();

CREATE FUNCTION hold_movements() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM change_holdings(ARRAY(SELECT (network, address, contract, amount)::change FROM added));
  RETURN NULL;
END $$;
CREATE TRIGGER movements_held AFTER INSERT ON movements REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION hold_movements();

CREATE FUNCTION hold_difference() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM change_holdings(
    ARRAY[(NEW.network, NEW.address, NEW.contract, NEW.difference - OLD.difference)::change]);
  RETURN NULL;
END $$;
CREATE TRIGGER differences_held AFTER UPDATE ON accounts FOR EACH ROW
  WHEN (NEW.difference <> OLD.difference) EXECUTE FUNCTION hold_difference();

CREATE TABLE sweepers (
  network    text PRIMARY KEY,
  -- Rises with each start of the sweeper. Only the latest may write.
  epoch      bigint NOT NULL,
  gas_wallet bytea NOT NULL,
  balance    numeric,
  shortfall  numeric NOT NULL DEFAULT 0,
  checked_at timestamptz
);

-- See core/sweep.hpp. No row here decides where money goes.
CREATE TABLE sweeps (
  seq        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id         bytea NOT NULL UNIQUE,
  network    text NOT NULL,
  address    bytea NOT NULL,
  contract   bytea NOT NULL,
  asset      text NOT NULL,
  decimals   integer NOT NULL,
  batch      bytea,
  actor      text,
  is_dry_run boolean NOT NULL,
  min_amount numeric NOT NULL,
  amount     numeric NOT NULL,
  created_at timestamptz NOT NULL,
  status     text NOT NULL DEFAULT 'queued',
  outcome    text,
  reason     text NOT NULL DEFAULT '',
  is_started boolean NOT NULL DEFAULT false,
  checked_at timestamptz NOT NULL DEFAULT 'epoch',
  ended_at   timestamptz
);
CREATE UNIQUE INDEX sweeps_open ON sweeps (network, address, contract)
  WHERE ended_at IS NULL AND NOT is_dry_run;
-- So an address's nonces have one owner.
CREATE UNIQUE INDEX sweeps_started ON sweeps (network, address) WHERE ended_at IS NULL AND is_started;
CREATE INDEX sweeps_queued ON sweeps (network, is_dry_run, checked_at, seq)
  WHERE ended_at IS NULL AND NOT is_started;
CREATE INDEX sweeps_by_address ON sweeps (address);
CREATE INDEX sweeps_by_batch ON sweeps (batch, seq) WHERE batch IS NOT NULL;
CREATE INDEX sweeps_by_status ON sweeps (status, seq) WHERE status <> 'finalized';

-- Each is stored before it is sent.
CREATE TABLE sweep_steps (
  sweep_id     bytea REFERENCES sweeps (id) ON DELETE CASCADE,
  position     integer,
  kind         text NOT NULL,
  amount       numeric NOT NULL,
  needed       numeric NOT NULL,
  gas          bigint NOT NULL,
  price        bigint NOT NULL,
  tip          bigint NOT NULL,
  surcharge    numeric NOT NULL,
  nonce        bigint,
  anchor       bigint NOT NULL,
  valid_until  timestamptz NOT NULL,
  from_address bytea NOT NULL,
  to_address   bytea NOT NULL,
  tx_hash      bytea NOT NULL,
  signed_bytes bytea NOT NULL,
  signed_at    timestamptz NOT NULL,
  state        text NOT NULL,
  block_number bigint,
  fee          numeric,
  failure      text NOT NULL,
  -- When its fee entered our books.
  booked_at    timestamptz,
  PRIMARY KEY (sweep_id, position)
);
CREATE INDEX sweep_steps_by_tx ON sweep_steps (tx_hash);
CREATE INDEX sweep_steps_open ON sweep_steps (from_address) WHERE state IN ('pending', 'mined');
CREATE INDEX sweep_steps_by_time ON sweep_steps USING brin (booked_at);

CREATE TABLE watches (
  seq        integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id         bytea NOT NULL UNIQUE,
  network    text NOT NULL,
  contract   bytea NOT NULL,
  -- As the user gave them. The filters are JSON.
  signature  text NOT NULL,
  filters    text NOT NULL,
  from_block bigint NOT NULL,
  created_at timestamptz NOT NULL,
  deleted_at timestamptz
);

-- The logs that watches have matched.
CREATE TABLE occurrences (
  seq          bigint GENERATED ALWAYS AS IDENTITY,
  id           bytea PRIMARY KEY,
  network      text NOT NULL,
  status       text NOT NULL,
  sequence     bigint NOT NULL,
  block_number bigint NOT NULL,
  details      text NOT NULL
);
CREATE INDEX occurrences_open ON occurrences (network, block_number) WHERE status = 'detected';

CREATE TABLE alerts (
  seq        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id         bytea NOT NULL UNIQUE,
  kind       text NOT NULL,
  chain      text,
  subject    text NOT NULL,
  message    text NOT NULL,
  raised_at  timestamptz NOT NULL,
  cleared_at timestamptz
);
CREATE INDEX alerts_open ON alerts (seq) WHERE cleared_at IS NULL;

CREATE TABLE audit_log (
  seq     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id      bytea NOT NULL UNIQUE,
  at      timestamptz NOT NULL,
  actor   text NOT NULL,
  request text NOT NULL,
  detail  text
);
CREATE TRIGGER audit_log_stays BEFORE UPDATE OR DELETE ON audit_log
  FOR EACH ROW EXECUTE FUNCTION refuse_change();
