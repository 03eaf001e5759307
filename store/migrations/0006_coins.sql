-- The transactions that spend our outputs, on a chain that has outputs. A row that is not final
-- reserves the output for one of our own transactions, and is deleted if that one is dropped.
CREATE TABLE coin_spends (
  network   text,
  -- The hash of the output's transaction, and the output's position in four bytes.
  out_point bytea,
  tx_hash   bytea,
  -- True once the audit has read the spend in a final block.
  is_final  boolean NOT NULL,
  PRIMARY KEY (out_point, network, tx_hash)
);
CREATE INDEX coin_spends_open ON coin_spends (network, tx_hash) WHERE NOT is_final;

-- See core/outgoing/draft.hpp. One transaction can now serve several sweeps or payouts.
ALTER TABLE sweep_steps
  ADD COLUMN first_input bytea NOT NULL DEFAULT '',
  ADD COLUMN output bigint;
ALTER TABLE payout_attempts
  ADD COLUMN first_input bytea NOT NULL DEFAULT '',
  ADD COLUMN output bigint,
  DROP CONSTRAINT payout_attempts_pkey,
  ADD PRIMARY KEY (tx_hash, network, to_address);

-- A payout that has an `output` explains only what went to its own recipient.
ALTER TABLE unknown_outflows ADD COLUMN position bigint NOT NULL DEFAULT 0;
CREATE OR REPLACE VIEW unexplained_outflows AS
SELECT * FROM unknown_outflows AS outflow
WHERE note IS NULL AND NOT EXISTS (
  SELECT FROM payout_attempts WHERE (tx_hash, network) = (outflow.tx_hash, outflow.network)
    AND (output IS NULL OR to_address = outflow.to_address));

-- The addresses that the sweeper has derived ahead of time, for a wallet that has no xpub.
CREATE TABLE supplied_addresses (
  fingerprint      bytea,
  derivation_index bigint,
  address          bytea NOT NULL,
  PRIMARY KEY (fingerprint, derivation_index)
);
