-- Blocks that the scan has passed without call traces, so that coins paid by contracts may be
-- missing. A chain's gaps do not overlap.
CREATE TABLE gaps (
  network     text,
  first_block bigint,
  last_block  bigint NOT NULL CHECK (last_block >= first_block),
  opened_at   timestamptz NOT NULL,
  -- When the scan last added a block to the gap. The gap cannot hide the payment of an order that
  -- was created after this time.
  extended_at timestamptz NOT NULL,
  PRIMARY KEY (network, first_block)
);
CREATE INDEX gaps_by_end ON gaps (network, last_block);

-- Set when a gap may hide a payment of this instruction. The order then expires only after the
-- address's balance has been checked at this block or at a later block.
ALTER TABLE instructions ADD COLUMN check_from bigint;

-- The number of the rescan's blocks that had no call traces.
ALTER TABLE rescans ADD COLUMN untraced_count bigint NOT NULL DEFAULT 0;

-- Each row says how the scan read the blocks from `first_block` up to the next row's `first_block`.
-- A row is deleted when the audit has passed all its blocks.
CREATE TABLE read_sources (
  network       text,
  first_block   bigint,
  provider      bytea NOT NULL,
  is_range_read boolean NOT NULL,
  PRIMARY KEY (network, first_block)
);

-- Staff may have dealt with the money of these exceptions before its deposit was found.
CREATE INDEX exceptions_without_deposit ON exceptions (network) WHERE deposit_id IS NULL;
