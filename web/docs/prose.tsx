// Shows a description. The document uses only three parts of Markdown: paragraphs, lists and code spans.
import type { JSX } from 'preact'

function Line({ text }: { text: string }): JSX.Element {
  return <>{text.split('`').map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}</>
}

function Block({ text }: { text: string }): JSX.Element {
  if (!text.startsWith('- '))
    return (
      <p>
        <Line text={text} />
      </p>
    )
  return (
    <ul>
      {text.split('\n').map((item) => (
        <li key={item}>
          <Line text={item.slice(2)} />
        </li>
      ))}
    </ul>
  )
}

export function Prose({ text }: { text?: string }): JSX.Element {
  return (
    <>
      {text?.split('\n\n').map((block) => (
        <Block key={block} text={block} />
      ))}
    </>
  )
}
