#!/usr/bin/env python3
"""A complete webhook receiver with a ledger, to copy and adapt.

    WEBHOOK_SECRET=whsec_... ./merchant.py serve ledger.db 9000
    ./merchant.py show ledger.db
"""

import argparse
import base64
import hmac
import json
import os
import sqlite3
import time
from collections import defaultdict
from contextlib import closing
from decimal import Decimal, getcontext
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

MAX_AGE_SECONDS = 300
MAX_BODY_BYTES = 1_000_000

SCHEMA = """
CREATE TABLE IF NOT EXISTS events (id TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS ledger (
  deposit_id TEXT PRIMARY KEY, account TEXT NOT NULL, asset TEXT NOT NULL, amount TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS progress (
  id TEXT PRIMARY KEY, sequence INTEGER NOT NULL, status TEXT NOT NULL);
"""


def is_authentic(key: bytes, headers: Message, body: bytes) -> bool:
    """Check the signature as Standard Webhooks lays down. During a rotation there are two."""
    timestamp = headers.get("webhook-timestamp", "")
    if not timestamp.isdecimal() or abs(int(time.time()) - int(timestamp)) > MAX_AGE_SECONDS:
        return False
    signed = f"{headers.get('webhook-id')}.{timestamp}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    given = headers.get("webhook-signature", "").encode().split()
    return any(hmac.compare_digest(expected, signature) for signature in given)


def record(db: sqlite3.Connection, body: bytes) -> None:
    """Store the event and all that follows from it, in one transaction."""
    event = json.loads(body)
    data = event["data"]
    with db:
        added = db.execute(
            "INSERT INTO events VALUES (?, ?) ON CONFLICT DO NOTHING", (event["id"], body.decode())
        )
        if added.rowcount == 0:
            return
        # A credit is never stale, whatever has come before it.
        if "credit" in data:
            credit(db, data)
        if "sequence" in data:
            note_progress(db, data)


def credit(db: sqlite3.Connection, data: dict[str, Any]) -> None:
    """Serve all three credit events. An order may have no user, and is then its own account."""
    money = data["credit"]
    account = money["user_id"] or data["payment_order_id"]
    db.execute(
        "INSERT INTO ledger VALUES (?, ?, ?, ?)",
        (money["deposit_id"], account, money["asset"], money["amount"]),
    )


def note_progress(db: sqlite3.Connection, data: dict[str, Any]) -> None:
    """Keep the latest state of each deposit, order and exception. Events come in any order."""
    db.execute(
        """INSERT INTO progress VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE
           SET sequence = excluded.sequence, status = excluded.status
           WHERE excluded.sequence > progress.sequence""",
        (data.get("id") or data["payment_order_id"], data["sequence"], data["status"]),
    )


def serve(path: str, port: int) -> None:
    key = base64.b64decode(os.environ["WEBHOOK_SECRET"].removeprefix("whsec_"))

    class Receiver(BaseHTTPRequestHandler):
        timeout = 10

        def do_POST(self) -> None:
            size = self.headers.get("content-length", "")
            if not size.isdecimal() or int(size) > MAX_BODY_BYTES:
                return self.send_error(413)
            body = self.rfile.read(int(size))
            if not is_authentic(key, self.headers, body):
                return self.send_error(401)
            # If this fails there is no 2xx, and the event comes again.
            with closing(sqlite3.connect(path, timeout=10)) as db:
                record(db, body)
            self.send_response(204)
            self.end_headers()

    ThreadingHTTPServer.request_queue_size = 256
    with ThreadingHTTPServer(("127.0.0.1", port), Receiver) as server:
        print(f"listening on port {server.server_port}", flush=True)
        server.serve_forever()


def show(db: sqlite3.Connection) -> None:
    """Print the balances and the states. Amounts are decimal text, and never floats."""
    getcontext().prec = 100
    balances: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for account, asset, amount in db.execute("SELECT account, asset, amount FROM ledger"):
        balances[account, asset] += Decimal(amount)
    for (account, asset), total in sorted(balances.items()):
        print(f"{account} has {total:f} {asset}")
    for name, status in db.execute("SELECT id, status FROM progress ORDER BY id"):
        print(f"{name} is {status}")


def main() -> None:
    parser = argparse.ArgumentParser(description="A webhook receiver with a ledger.")
    parser.add_argument("command", choices=["serve", "show"])
    parser.add_argument("database")
    parser.add_argument("port", type=int, nargs="?", default=9000)
    arguments = parser.parse_args()
    with closing(sqlite3.connect(arguments.database)) as db:
        db.executescript(SCHEMA)
        if arguments.command == "show":
            return show(db)
    serve(arguments.database, arguments.port)


if __name__ == "__main__":
    main()
