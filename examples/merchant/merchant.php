<?php

// A webhook receiver that books each credit once, to copy and adapt. It needs only PHP 8.2.
//
//   mkdir ledger
//   WEBHOOK_SECRET=whsec_... LEDGER=ledger php -S 127.0.0.1:9000 merchant.php
//   php merchant.php show ledger
//
// The ledger is a folder with one file for each credit, so that no database driver is needed.
// In your shop, replace book() with a transaction on a table that has the event id as a unique key.

declare(strict_types=1);

const MAX_AGE_SECONDS = 300;
const MAX_BODY_BYTES = 1_000_000;

/** Checks the signature of the raw body. After a secret's rotation, the header holds two signatures. */
function is_authentic(string $key, string $body): bool
{
    $timestamp = $_SERVER['HTTP_WEBHOOK_TIMESTAMP'] ?? '';
    if (!ctype_digit($timestamp) || abs(time() - (int) $timestamp) > MAX_AGE_SECONDS) {
        return false;
    }
    $id = $_SERVER['HTTP_WEBHOOK_ID'] ?? '';
    $expected = 'v1,' . base64_encode(hash_hmac('sha256', "$id.$timestamp.$body", $key, true));
    foreach (explode(' ', $_SERVER['HTTP_WEBHOOK_SIGNATURE'] ?? '') as $signature) {
        if (hash_equals($expected, $signature)) {
            return true;
        }
    }
    return false;
}

/** One file is both the credit and the record of its event id, so a repeated event adds nothing. */
function book(string $ledger, array $event): void
{
    $credit = $event['data']['credit'] ?? null;
    if ($credit === null) {
        return;
    }
    $text = json_encode([
        // An order may have no user. The order is then its own account.
        'account' => $credit['user_id'] ?? $event['data']['payment_order_id'],
        'asset' => $credit['asset'],
        // The amount stays decimal text. A float would lose digits.
        'amount' => $credit['amount'],
    ], JSON_THROW_ON_ERROR);

    $path = "$ledger/" . rawurlencode($event['id']) . '.json';
    $draft = "$ledger/" . bin2hex(random_bytes(16)) . '.draft';
    $file = fopen($draft, 'x') ?: throw new RuntimeException("cannot write to $ledger");
    try {
        // link() never replaces a file, so only one of two simultaneous requests books the credit.
        $is_booked = fwrite($file, $text) === strlen($text) && fsync($file)
            && (@link($draft, $path) || file_exists($path));
    } finally {
        unlink($draft);
    }
    if (!$is_booked || !fsync(fopen($ledger, 'r'))) {
        throw new RuntimeException("cannot write $path");
    }
}

/** Gives the HTTP status of the reply. */
function receive(): int
{
    $key = base64_decode(preg_replace('/^whsec_/', '', getenv('WEBHOOK_SECRET') ?: ''), true)
        ?: throw new RuntimeException("Set WEBHOOK_SECRET to the endpoint's secret.");
    $ledger = getenv('LEDGER') ?: throw new RuntimeException('Set LEDGER to a folder.');

    $body = file_get_contents('php://input', length: MAX_BODY_BYTES + 1);
    if (strlen($body) > MAX_BODY_BYTES) {
        return 413;
    }
    if (!is_authentic($key, $body)) {
        return 401;
    }
    book($ledger, json_decode($body, true, flags: JSON_THROW_ON_ERROR));
    return 204;
}

function show(string $ledger): void
{
    foreach (glob("$ledger/*.json") as $path) {
        $credit = json_decode(file_get_contents($path), flags: JSON_THROW_ON_ERROR);
        echo basename($path, '.json'), " credited $credit->amount $credit->asset to $credit->account\n";
    }
}

if (PHP_SAPI !== 'cli') {
    // If receive() fails, the status stays 500, and depositd sends the event again.
    http_response_code(500);
    http_response_code(receive());
} elseif ($argc === 3 && $argv[1] === 'show') {
    show($argv[2]);
} else {
    fwrite(STDERR, "Usage: php merchant.php show FOLDER\n");
    exit(2);
}
