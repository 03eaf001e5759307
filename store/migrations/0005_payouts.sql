-- See core/outgoing/hot_wallet.hpp.
CREATE TABLE hot_wallets (
  network          text PRIMARY KEY,
  -- The epoch rises with each start of the payer. Only the latest payer may write.
  epoch            bigint NOT NULL DEFAULT 0,
  address          bytea NOT NULL,
  sweep_gas_wallet bytea NOT NULL,
  next_nonce       bigint NOT NULL DEFAULT 0,
  recovery         text NOT NULL,
  barrier          bigint NOT NULL DEFAULT 0,
  max_pending      bigint NOT NULL
);

CREATE TABLE hot_wallet_balances (
  network    text,
  contract   bytea,
  amount     numeric NOT NULL,
  checked_at timestamptz NOT NULL,
  PRIMARY KEY (network, contract)
);

-- See core/outgoing/payout.hpp. The signer checks each row against its own limits.
CREATE TABLE payouts (
  seq                bigint GENERATED ALWAYS AS IDENTITY,
  -- The id derives from `merchant_payout_id`, so that is unique too.
  id                 bytea PRIMARY KEY,
  merchant_payout_id text NOT NULL,
  network            text NOT NULL,
  asset              text NOT NULL,
  decimals           integer NOT NULL,
  contract           bytea NOT NULL,
  to_address         bytea NOT NULL,
  amount             numeric(78) NOT NULL CHECK (amount > 0),
  user_id            text,
  metadata           text,
  deposit_id         bytea,
  exception_id       bytea,
  order_id           bytea,
  status             text NOT NULL,
  reason             text NOT NULL,
  hold               text,
  sequence           bigint NOT NULL,
  requested_by       text,
  needs_approval     boolean NOT NULL,
  approved_by        text,
  created_at         timestamptz NOT NULL,
  approved_at        timestamptz,
  ended_at           timestamptz
);
CREATE UNIQUE INDEX payouts_by_seq ON payouts (seq);
CREATE INDEX payouts_unfinished ON payouts (status, network, seq) WHERE status <> 'finalized';
CREATE INDEX payouts_held ON payouts (network) WHERE hold IS NOT NULL;
CREATE INDEX payouts_by_address ON payouts (to_address);
CREATE INDEX payouts_by_user ON payouts (user_id) WHERE user_id IS NOT NULL;
CREATE INDEX payouts_by_deposit ON payouts (deposit_id) WHERE deposit_id IS NOT NULL;
CREATE TRIGGER payouts_stay_ended BEFORE UPDATE OR DELETE ON payouts FOR EACH ROW
  WHEN (OLD.ended_at IS NOT NULL) EXECUTE FUNCTION refuse_change();

-- Each transaction of the hot wallet is stored here before it is sent. A filler has no payout.
CREATE TABLE payout_attempts (
  seq          bigint GENERATED ALWAYS AS IDENTITY,
  network      text,
  payout_id    bytea,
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
  tx_hash      bytea,
  signed_bytes bytea NOT NULL,
  signed_at    timestamptz NOT NULL,
  state        text NOT NULL,
  block_number bigint,
  fee          numeric,
  failure      text NOT NULL,
  -- The time when the transaction's fee entered our books.
  booked_at    timestamptz,
  PRIMARY KEY (tx_hash, network)
);
CREATE INDEX payout_attempts_by_payout ON payout_attempts (payout_id);
CREATE INDEX payout_attempts_by_nonce ON payout_attempts (network, nonce) WHERE nonce IS NOT NULL;
CREATE INDEX payout_attempts_open ON payout_attempts (network, state, block_number)
  WHERE state IN ('pending', 'mined');
CREATE INDEX payout_attempts_by_time ON payout_attempts USING brin (booked_at);

-- The final transfers from a hot wallet whose transaction was not in `payout_attempts`.
CREATE TABLE unknown_outflows (
  network      text,
  tx_hash      bytea,
  contract     bytea,
  to_address   bytea,
  amount       numeric NOT NULL,
  block_number bigint NOT NULL,
  -- The operator's explanation, if the transfer was not a payout.
  note         text,
  PRIMARY KEY (network, tx_hash, contract, to_address)
);
CREATE VIEW unexplained_outflows AS
  SELECT * FROM unknown_outflows AS outflow
  WHERE note IS NULL AND NOT EXISTS (
    SELECT FROM payout_attempts WHERE (tx_hash, network) = (outflow.tx_hash, outflow.network));

-- A hot wallet has books like a deposit address, but its funds are never swept.
ALTER FUNCTION change_holdings RENAME TO add_to_holdings;
CREATE FUNCTION change_holdings(changes change[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF changes = '{}' THEN RETURN; END IF;
  PERFORM add_to_holdings(ARRAY(
    SELECT one FROM unnest(changes) AS one WHERE address NOT IN (SELECT address FROM hot_wallets)));
END $$;

ALTER TABLE sweeps ADD COLUMN is_foreign boolean NOT NULL DEFAULT false;

-- The last audited block in the backup that was restored at `restored_at`.
ALTER TABLE chains ADD COLUMN audited_at_restore bigint;
