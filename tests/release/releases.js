// Finds the fixture of each release, and the migrations of this checkout.
import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'

const MIGRATIONS = `${import.meta.dirname}/../../store/migrations`

export const folderOf = (version) => `${import.meta.dirname}/${version}`

export function releases() {
  const versions = readdirSync(import.meta.dirname).filter((name) => /^\d+\.\d+\.\d+$/.test(name))
  assert.ok(versions.length > 0, 'tests/release has no fixture')
  return versions.map((version) => ({ version, folder: folderOf(version) }))
}

/** Gives the SHA-256 of each migration by its name, in the order in which they run. */
export function hashMigrations() {
  const names = readdirSync(MIGRATIONS).filter((name) => name.endsWith('.sql'))
  return Object.fromEntries(names.sort().map((name) => [name, hash('sha256', readFileSync(`${MIGRATIONS}/${name}`))]))
}
