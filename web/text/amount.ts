/** Puts a comma between the thousands. The amount stays text throughout, so nothing is rounded. */
export function grouped(amount: string | number): string {
  return String(amount).replace(/\d+/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ','))
}
