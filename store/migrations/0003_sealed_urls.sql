-- A webhook URL can hold a token, so the URL is sealed under the master key. A migration has no
-- master key, so the URLs of earlier releases wait here until a process with the key seals them.
CREATE TABLE plain_urls (
  endpoint bytea PRIMARY KEY,
  url      text NOT NULL
);
INSERT INTO plain_urls SELECT id, url FROM endpoints;

-- The sealed URL is empty for a deleted endpoint.
ALTER TABLE endpoints ALTER COLUMN url TYPE bytea USING ''::bytea;
ALTER TABLE endpoints RENAME COLUMN url TO sealed_url;

-- The credit events that no endpoint has accepted yet. `is_unreceived` becomes true when no enabled
-- endpoint is going to get the event, and stays true until an endpoint accepts the event.
CREATE TABLE undelivered_credits (
  event         bigint PRIMARY KEY,
  is_unreceived boolean NOT NULL DEFAULT false,
  -- The endpoints whose acceptance does not count. They are set when an endpoint is deleted before it
  -- has accepted the credit, because the deleted endpoint may have been the only ledger.
  bystanders    integer[] NOT NULL DEFAULT '{}'
);

-- The events up to this number have been considered for `undelivered_credits`.
CREATE TABLE credit_cursor (
  checked_up_to bigint NOT NULL
);
INSERT INTO credit_cursor VALUES (0);

-- The credit events that a ledger has rejected, and that staff have not sent again. The exception
-- of each event decides what happens to the money.
CREATE VIEW rejected_credits AS
  SELECT event FROM exceptions
  WHERE event IS NOT NULL AND 'notify' <> (
    SELECT action FROM exception_steps WHERE exception_id = exceptions.id AND NOT is_proposal
    ORDER BY position DESC LIMIT 1);
CREATE INDEX exceptions_by_event ON exceptions (event) WHERE event IS NOT NULL;

-- The time when the holding began to rest. The rest ends at `retry_at`, and lasts a day at most.
ALTER TABLE holdings ADD COLUMN rested_at timestamptz;
UPDATE holdings SET rested_at = retry_at - interval '24 h' WHERE retry_at > 'epoch';

-- True if the report was made while the clock was ahead. The schedule ignores such a report.
ALTER TABLE reports ADD COLUMN is_misdated boolean NOT NULL DEFAULT false;

-- These indexes find the times that were stored while a clock was ahead.
CREATE INDEX deliveries_by_attempt ON deliveries (last_attempt_at) WHERE status = 'failed';
CREATE INDEX addresses_by_rest ON addresses (free_at) WHERE free_at > 'epoch';
CREATE INDEX allocations_by_rest ON allocations (free_at) WHERE free_at IS NOT NULL;
CREATE INDEX instructions_by_start ON instructions (not_before) WHERE not_before IS NOT NULL;
CREATE INDEX holdings_by_rest ON holdings (rested_at) WHERE rested_at IS NOT NULL;
