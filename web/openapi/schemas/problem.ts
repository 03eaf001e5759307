import { count, object, text } from '../values.ts'

export const Problem = object(
  {
    type: text('This is a URI for the kind of error, such as `urn:depositd:not_found`.'),
    title: text('This is the `code`, written with spaces.'),
    status: count('This is the HTTP status of the reply.'),
    code: text(
      'This is a name for the kind of error, such as `not_found`. The name does not change, so your program can test it.',
    ),
    detail: text('This is an explanation for people. The wording can change in a later release.'),
    message: text('This is the same text as `detail`. The SDKs of StableOps read this field.'),
  },
  'A problem document describes an error, as in RFC 9457.',
)
