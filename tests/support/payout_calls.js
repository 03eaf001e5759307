// The payout requests that are the same on every chain.

/** Adds these requests to a class that has `gateway` and `mineUntil`. */
export const withPayoutCalls = (Base) =>
  class extends Base {
    ask(request) {
      return this.gateway.call('/v1/payouts', request)
    }

    async payout(request) {
      return (await this.gateway.call(`/v1/payouts?merchant_payout_id=${request.merchant_payout_id}`)).items[0]
    }

    /** Mines until the payouts have ended, and gives them. */
    payoutsEnded(...requests) {
      return this.mineUntil('the payouts to end', async () => {
        const payouts = await Promise.all(requests.map((request) => this.payout(request)))
        return payouts.every((payout) => payout.ended_at) && payouts
      })
    }
  }
