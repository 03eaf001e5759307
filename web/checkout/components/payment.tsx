import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { type Order, qrCodeUrl } from '../order'
import { Countdown } from './countdown'
import { Instructions } from './instructions'
import { OptionPicker } from './option_picker'

/** Lets the payer choose an asset and a network, and then shows how to pay. */
export function Payment({ order, millisecondsLeft }: { order: Order; millisecondsLeft: number }): JSX.Element {
  // If there are several options, none is chosen at first, so that nobody pays on a network by default.
  const [index, setIndex] = useState(order.options.length === 1 ? 0 : undefined)
  return (
    <section id="payment">
      <Countdown millisecondsLeft={millisecondsLeft} />
      <OptionPicker options={order.options} chosenIndex={index} onChoose={setIndex} />
      {/* The key replaces the image, so the previous QR code never stays beside the new address. */}
      {index !== undefined && (
        <Instructions key={index} amount={order.amount} option={order.options[index]} qrCode={qrCodeUrl(index)} />
      )}
    </section>
  )
}
