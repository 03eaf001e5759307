// Starts a PostgreSQL server that several programs can share, and ends it with the test.
import { execFileSync } from 'node:child_process'
import { chownSync, globSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname } from 'node:path'
import { start, stop } from './programs.js'

/** PostgreSQL refuses to run as root. */
function serverAccount() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']))
  return process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {}
}

/** Gives the settings for a connection. The server listens only on a socket in its own folder. */
export async function startPostgres(t) {
  const installed = globSync('/usr/lib/postgresql/*/bin/initdb')
  const programs = dirname(installed.sort(new Intl.Collator('en', { numeric: true }).compare).at(-1))
  const folder = mkdtempSync(`${tmpdir()}/depositd-`)
  const options = { cwd: folder, ...serverAccount() }
  if (options.uid) chownSync(folder, options.uid, options.gid)

  const cluster = ['-D', `${folder}/cluster`]
  const layout = ['-U', 'depositd', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync']
  execFileSync(`${programs}/initdb`, [...cluster, ...layout], options)
  const args = [...cluster, '-k', folder, '--listen_addresses=', '--port=5432']
  const [child] = await start(`${programs}/postgres`, args, /ready to accept connections/, options)
  t.after(async () => {
    await stop(child, 'SIGINT')
    rmSync(folder, { recursive: true })
  })
  return { host: folder, port: 5432, user: 'depositd', database: 'postgres' }
}
