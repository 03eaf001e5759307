-- A deposit is settled once: by a credit event (`credited_at`), or by staff.
ALTER TABLE deposits
  ADD COLUMN staff_settlement text
    CHECK (staff_settlement IN ('refunded', 'settled_externally', 'refunding')),
  ADD COLUMN settled_at timestamptz;

-- A withdrawn event is the credit of a deposit that staff have settled. It is never sent again.
ALTER TABLE events ADD COLUMN is_withdrawn boolean NOT NULL DEFAULT false;

UPDATE deposits SET staff_settlement = step.action, settled_at = step.at
FROM (SELECT DISTINCT ON (deposit_id) deposit_id, action, at
      FROM exception_steps JOIN exceptions ON exceptions.id = exception_id
      WHERE action IN ('refunded', 'settled_externally') AND NOT is_proposal
      ORDER BY deposit_id, at) AS step
WHERE deposits.id = step.deposit_id;

UPDATE events SET is_withdrawn = true WHERE seq IN (
  SELECT event FROM exceptions JOIN deposits ON deposits.id = deposit_id
  WHERE staff_settlement IS NOT NULL);

UPDATE deliveries SET status = 'dead_letter', next_attempt_at = NULL
WHERE next_attempt_at IS NOT NULL AND event IN (SELECT seq FROM events WHERE is_withdrawn);

-- Only `refunding` can change. It becomes `refunded`, or is undone if its payout fails.
CREATE TRIGGER deposits_stay_settled BEFORE UPDATE ON deposits FOR EACH ROW
  WHEN (OLD.staff_settlement IS NOT NULL
    AND NOT (OLD.staff_settlement = 'refunding'
      AND coalesce(NEW.staff_settlement, 'refunded') = 'refunded'
      AND OLD.credited_at IS NOT DISTINCT FROM NEW.credited_at)
    AND (OLD.staff_settlement, OLD.settled_at, OLD.credited_at)
      IS DISTINCT FROM (NEW.staff_settlement, NEW.settled_at, NEW.credited_at))
  EXECUTE FUNCTION refuse_change();

-- Staff can settle a credited deposit only after a ledger has rejected the credit. The credit event
-- is then withdrawn, unless the settlement is undone.
CREATE FUNCTION withdraw_credit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE events SET is_withdrawn = NEW.staff_settlement IS NOT NULL
  WHERE seq IN (SELECT event FROM exceptions WHERE deposit_id = NEW.id);
  IF NOT FOUND THEN
    RAISE 'a credited deposit cannot be settled again'
      USING ERRCODE = 'integrity_constraint_violation';
  END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER credits_withdrawn BEFORE UPDATE ON deposits FOR EACH ROW
  WHEN ((OLD.staff_settlement IS NULL) <> (NEW.staff_settlement IS NULL)
    AND NEW.credited_at IS NOT NULL)
  EXECUTE FUNCTION withdraw_credit();

-- For a refund, this column says whether a provider has shown the refund's transaction in a block.
ALTER TABLE exception_steps ADD COLUMN is_verified boolean;

-- The chain's newest final block when a provider first answered after `restored_at`.
ALTER TABLE chains ADD COLUMN restored_final_block bigint;
UPDATE chains SET restored_final_block = finalized WHERE restored_at IS NOT NULL;

-- What the config said about an asset, from `first_block` until the asset's next row.
CREATE TABLE asset_settings (
  seq         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  network     text NOT NULL,
  contract    bytea NOT NULL,
  first_block bigint NOT NULL,
  changed_at  timestamptz NOT NULL,
  -- Null while the config does not list the asset.
  min_amount  numeric(78)
);

-- An automatic rescan searches for an asset that was added to the config.
ALTER TABLE rescans ADD COLUMN is_automatic boolean NOT NULL DEFAULT false;
