import { chain } from '../fields.ts'
import { change, filters, get, list, type Routes, success } from '../route.ts'
import { Watch } from '../schemas/index.ts'
import { object, optional } from '../values.ts'

const { contract, event } = Watch.properties
const watchRequest = object({ chain, contract, event, filters: optional(Watch.properties.filters) })

export const contractWatches: Routes = {
  'POST /v1/contract-watches': change('createWatch', "Watch a contract's event", watchRequest, Watch, 201),
  'GET /v1/contract-watches': list('listWatches', 'List watches', Watch, { chain: filters.chain }),
  'GET /v1/contract-watches/{id}': get('getWatch', 'Get a watch', Watch),
  'DELETE /v1/contract-watches/{id}': change('deleteWatch', 'Delete a watch', undefined, success),
}
