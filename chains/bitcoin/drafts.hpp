#pragma once

#include <optional>
#include <vector>

#include "chains/batching.hpp"
#include "chains/bitcoin/raw.hpp"

// Chooses the inputs, outputs and fees of transactions, with no I/O. Each `rate` is in satoshis for
// a virtual byte. A draft's legs have their fee, rate and first input, and no other parameter.
namespace depositd::bitcoin {

/// The inputs of one sweep transaction take at most this many virtual bytes, which is 1,000 P2WPKH
/// inputs. Nodes relay no transaction above 100,000 virtual bytes.
constexpr std::int64_t max_sweep_input_size = 68'000;

/// Returns the most virtual bytes that an input takes if it spends from the address.
std::int64_t input_size(const Address& owner);

Amount dust_limit(const Address& script);

/// Returns true if the coin is worth more than the fee of its own input.
bool is_worth_spending(const Coin& coin, std::int64_t rate);

/// Gathers the coins that are worth spending into few transactions. The coins of each address must
/// be next to each other. Each address gets a leg, which pays for the address's inputs. An address
/// that fills the hot wallet's room gets a second leg, for the part that goes there.
std::vector<TxDraft> draft_sweeps(Coins coins, std::int64_t rate, SweepTargets targets);

/// See `CoinSpender::draft_payouts`. The legs share the fee evenly.
std::optional<TxDraft> draft_payouts(std::vector<Leg> legs, Coins spare, std::int64_t rate);

/// See `CoinSpender::fee_to_spend`.
Amount fee_to_spend(const Coins& spare, std::int64_t rate);

/// Returns a filler that spends the largest of the coins up to the block `barrier`, for a fee of at
/// most `max_fee`.
std::optional<TxDraft> draft_filler(Coins spare, BlockHeight barrier, std::int64_t rate,
                                    const Amount& max_fee);

/// Returns a replacement for `signed_form`, whose legs and coins are in `stuck`. The replacement
/// keeps every input, and offers at least `rate`. Sweeps pay the higher fee from their amounts. The
/// hot wallet pays it from its change, and adds spare coins if the change is too small.
std::optional<TxDraft> draft_replacement(TxDraft stuck, const Transaction& signed_form, Coins spare,
                                         std::int64_t rate);

}  // namespace depositd::bitcoin
