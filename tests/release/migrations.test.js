// A store runs each migration once, so an edit to a released one never reaches the stores that users have.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { hashMigrations, releases } from './releases.js'

for (const { version, folder } of releases()) {
  test(`the migrations of release ${version} are unchanged`, () => {
    const released = Object.entries(JSON.parse(readFileSync(`${folder}/migrations.json`, 'utf8')))
    const current = Object.entries(hashMigrations())
    assert.ok(released.length > 0)

    // A migration's number is its place in the folder, so no new file may come before a released one.
    for (const [place, [name, hash]] of released.entries()) {
      assert.deepEqual(
        current[place],
        [name, hash],
        `store/migrations/${name} was part of release ${version}, so it must keep its name, its place and its bytes. ` +
          'Undo the change, and add a new migration after the last one instead.',
      )
    }
  })
}
