// The TypeScript type of each named schema, such as `Api['Deposit']`. A page that imports this file ships no schema.
import type { Static } from 'typebox'
import type * as schemas from './schemas/index.ts'

type Schemas = typeof schemas
export type Api = { [Name in keyof Schemas]: Static<Schemas[Name]> }
