-- Blocks that the scan has passed without call traces, so that coins paid by contracts may be
-- missing. A chain's gaps do not overlap.
CREATE TABLE gaps (
  network     text,
  first_block bigint,
  last_block  bigint NOT NULL CHECK (last_block >= first_block),
  opened_at   timestamptz NOT NULL,
  -- When the scan last added a block. The gap cannot hide the payment of a later order.
  extended_at timestamptz NOT NULL,
  PRIMARY KEY (network, first_block)
);
CREATE INDEX gaps_by_end ON gaps (network, last_block);

-- A gap may hide a payment of this instruction, so its order expires only after a check of the
-- address's balance at this block or a later one.
ALTER TABLE instructions ADD COLUMN check_from bigint;

-- How many of its blocks had no call traces.
ALTER TABLE rescans ADD COLUMN untraced_count bigint NOT NULL DEFAULT 0;

-- How the scan has read the blocks from `first_block` up to the next row's. A row is deleted when
-- the audit has passed all its blocks.
CREATE TABLE read_sources (
  network       text,
  first_block   bigint,
  provider      bytea NOT NULL,
  is_range_read boolean NOT NULL,
  PRIMARY KEY (network, first_block)
);

-- Staff may have dealt with the money of these exceptions before its deposit was found.
CREATE INDEX exceptions_without_deposit ON exceptions (network) WHERE deposit_id IS NULL;
