#include "chains/solana/history_index.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "async/gather.hpp"
#include "chains/solana/token_accounts.hpp"

namespace depositd::solana {

Task<Transfers> HistoryIndex::read_addresses(const BlockBatch& batch,
                                             std::vector<Address> wallets) {
  for (const Asset& asset : network_.assets) {
    if (asset.is_native() || programs_.contains(asset.contract)) continue;
    const Mint mint = co_await node_.mint(asset);
    programs_[asset.contract] = mint.program;
  }

  const auto list_accounts = [&](const Address& wallet) { return accounts_of(wallet, batch); };
  const std::vector<std::vector<Address>> lists = co_await gather(wallets, list_accounts);
  std::set<Address> accounts;
  for (const std::vector<Address>& list : lists) {
    accounts.insert(list.begin(), list.end());
  }

  const auto ask = [&](const Address& account) { return signatures_of(account, batch); };
  const std::vector<std::vector<SignatureInfo>> answers = co_await gather(accounts, ask);
  std::map<TxHash, BlockHeight> slots;
  for (const std::vector<SignatureInfo>& signatures : answers) {
    for (const SignatureInfo& signature_info : signatures) {
      slots[signature_info.signature] = signature_info.slot;
    }
  }

  const auto fetch = [&](const auto& entry) { return transfers_of(entry.first, entry.second); };
  co_return concatenate(co_await gather(slots, fetch));
}

Task<std::vector<Address>> HistoryIndex::accounts_of(Address wallet, const BlockBatch& batch) {
  std::vector<Address> accounts(1, wallet);
  for (const auto& [mint, program] : programs_) {
    Address& associated = associated_[{wallet, mint}];
    if (associated.empty()) associated = associated_account(wallet, mint, program);
    accounts.push_back(associated);
    if (!batch.is_reread) continue;
    const TokenAccounts others =
        co_await node_.token_accounts({wallet, mint}, batch.last().id.height);
    accounts.append_range(others.addresses | std::views::take(max_token_accounts));
  }
  co_return accounts;
}

/// The node lists the newest signatures first. Most accounts have nothing new, so the first page is
/// short.
Task<std::vector<SignatureInfo>> HistoryIndex::signatures_of(Address account,
                                                             const BlockBatch& batch) {
  constexpr int max_pages = 1000;
  const BlockHeight first = batch.first().id.height;
  const BlockHeight last = batch.last().id.height;
  std::vector<SignatureInfo> found;
  std::optional<TxHash> before;
  for (int page = 0; page < max_pages; ++page) {
    const int limit = page == 0 ? 10 : 1000;
    const std::vector<SignatureInfo> signatures =
        co_await node_.signatures(account, last, limit, before);
    std::ranges::copy_if(signatures, std::back_inserter(found), [&](const SignatureInfo& one) {
      return !one.failed && one.slot >= first && one.slot <= last;
    });
    // A provider may return fewer signatures than we asked for. So a page that is not full ends the
    // list only if it is the small first page, or is empty.
    if (signatures.empty() || signatures.back().slot < first ||
        (page == 0 && std::ssize(signatures) < limit))
      co_return found;
    before = signatures.back().signature;
  }
  throw unavailable("an account's history does not end");
}

Task<Transfers> HistoryIndex::transfers_of(TxHash signature, BlockHeight slot) {
  std::optional<MinedTransaction> placed = co_await node_.transaction(signature);
  if (!placed || placed->slot != slot)
    throw unavailable("{} is in an account's history, but not in its slot",
                      quoted_base58(signature.bytes()));
  if (placed->transfers.empty()) co_return {};
  const Header header = co_await node_.header(slot, /*with_transactions=*/false);
  for (Transfer& transfer : placed->transfers) {
    transfer.block = header.id;
    transfer.block_time = header.time;
  }
  co_return std::move(placed->transfers);
}

/// Slots may be skipped, but block heights are consecutive. The heights therefore tell how many
/// blocks the node must have in the range.
Task<> HistoryIndex::check_ledger(const BlockBatch& batch) {
  const BlockRange slots{batch.first().id.height + 1, batch.last().id.height};
  const std::optional<std::int64_t> low = detail_of(batch.first()).block_height;
  const std::optional<std::int64_t> high = detail_of(batch.last()).block_height;
  // A single slot needs no check, because its header has been read. The oldest blocks cannot be
  // checked, because they have no block height.
  if (slots.size() < 2 || !low || !high) co_return;
  const std::int64_t held = co_await node_.count_blocks(slots);
  if (held < *high - *low) {
    throw unavailable("its ledger lacks {} of the blocks from slot {} to {}", *high - *low - held,
                      slots.first.value, slots.last.value);
  }
}

BlockCount HistoryIndex::cheaper_by_address(BlockCount blocks, std::size_t addresses) const {
  return std::cmp_less(*calls_per_round(addresses), std::min(blocks, max_round)) ? blocks : 0;
}

std::optional<std::size_t> HistoryIndex::calls_per_round(std::size_t addresses) const {
  const std::size_t mints = network_.assets.size() - (network_.watches_native() ? 1 : 0);
  return addresses * (1 + mints);
}

}  // namespace depositd::solana
