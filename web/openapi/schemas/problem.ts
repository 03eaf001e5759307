import { count, object, text } from '../values.ts'

export const Problem = object(
  {
    type: text('A URI for the kind of error, such as `urn:depositd:not_found`.'),
    title: text('The `code`, written with spaces.'),
    status: count('The HTTP status of the reply.'),
    code: text(
      'A name for the kind of error, such as `not_found`. The name does not change, so your program can test it.',
    ),
    detail: text('An explanation for people. The wording can change in a later release.'),
    message: text('The same text as `detail`. The SDKs of StableOps read this field.'),
  },
  'A problem document describes an error, as in RFC 9457.',
)
