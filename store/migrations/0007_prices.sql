ALTER TABLE orders ADD COLUMN currency text;

-- See core/orders/order.hpp. An instruction with no `most_amount` takes any larger amount.
ALTER TABLE instructions
  ADD COLUMN decimals integer,
  ADD COLUMN is_exclusive boolean,
  ADD COLUMN least_amount numeric(78),
  ADD COLUMN most_amount numeric(78),
  ADD COLUMN takes_parts boolean NOT NULL DEFAULT false,
  ADD COLUMN rate text,
  ADD COLUMN rate_sources text[],
  ADD COLUMN rate_at timestamptz;

-- Until now, each instruction had the order's amount in its asset's smallest unit.
UPDATE instructions
SET decimals = round(log(instructions.amount / orders.amount)),
    least_amount = instructions.amount, most_amount = instructions.amount,
    is_exclusive = EXISTS (
      SELECT FROM addresses WHERE address = instructions.address AND mode = 'single'
        AND network IN ('', instructions.network))
FROM orders WHERE orders.id = order_id;
ALTER TABLE instructions
  ALTER decimals SET NOT NULL, ALTER is_exclusive SET NOT NULL, ALTER least_amount SET NOT NULL;

-- An order with a currency can hold a different amount for each asset at one shared address.
ALTER TABLE allocations
  DROP CONSTRAINT allocations_pkey,
  ADD PRIMARY KEY (order_id, family, address, amount);

-- See core/deposits/deposit.hpp.
ALTER TABLE deposits
  ADD COLUMN credited_with bytea,
  ADD COLUMN fiat_value text,
  ADD COLUMN fiat_currency text;
CREATE INDEX deposits_for_order ON deposits (order_id) WHERE order_id IS NOT NULL AND purpose <> 'order';

-- The exception of a rejected credit names only the last of the deposits in that credit.
CREATE OR REPLACE FUNCTION withdraw_credit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE events SET is_withdrawn = NEW.staff_settlement IS NOT NULL
  WHERE seq IN (SELECT event FROM exceptions WHERE deposit_id = coalesce(NEW.credited_with, NEW.id));
  IF NOT FOUND THEN
    RAISE 'a credited deposit cannot be settled again'
      USING ERRCODE = 'integrity_constraint_violation';
  END IF;
  RETURN NEW;
END $$;
