#include "workflows/addresses/derivation.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "keys/keystore.hpp"
#include "store/addresses/addresses.hpp"
#include "store/addresses/derivation.hpp"

namespace depositd {
namespace {

/// Looks for addresses among those of a wallet, one page of indexes at a time.
class IndexSearch {
public:
  IndexSearch(store::Transaction& transaction, const WalletConfig& wallet,
              const std::vector<Address>& addresses)
      : transaction_(transaction), wallet_(wallet), gap_(1000 + addresses.size()) {
    for (const Address& address : addresses) {
      wanted_.emplace(fingerprint(address), address);
    }
  }

  /// Searches from the index `from`, until the gap has passed after both `at_least` and the last
  /// match.
  void search(std::uint64_t from, std::uint64_t at_least) {
    std::uint64_t first = from - from % IndexCache::page_size;
    for (; !wanted_.empty() &&
           first <
               std::min<std::uint64_t>(at_least + gap_, Xpub::index_limit - IndexCache::page_size);
         first += IndexCache::page_size) {
      for (const auto [offset, print] : std::views::enumerate(page_at(first))) {
        const auto match = wanted_.extract(print);
        const auto index = static_cast<std::uint32_t>(first + offset);
        if (!match || !is_deposit_index(*wallet_.family, index)) continue;
        found_.emplace_back(match.mapped(), index);
        at_least = std::max<std::uint64_t>(at_least, index);
      }
    }
  }

  const std::vector<std::pair<Address, std::uint32_t>>& found() const { return found_; }

private:
  const std::vector<Fingerprint>& page_at(std::uint32_t first) {
    std::vector<Fingerprint>& page = wallet_.indexes->pages[first];
    if (page.size() < IndexCache::page_size)
      page.assign_range(wallet_addresses(transaction_, wallet_, first, IndexCache::page_size) |
                        std::views::transform(fingerprint));
    return page;
  }

  store::Transaction& transaction_;
  const WalletConfig& wallet_;
  std::scoped_lock<std::mutex> lock_{wallet_.indexes->mutex};
  std::uint64_t gap_;
  std::unordered_map<Fingerprint, Address> wanted_;
  std::vector<std::pair<Address, std::uint32_t>> found_;
};

}  // namespace

std::uint32_t next_index(store::Transaction& transaction, const WalletConfig& wallet) {
  return store::take_index(transaction, wallet.family->name(), wallet.fingerprint,
                           wallet.first_index, 0);
}

std::vector<Address> wallet_addresses(store::Transaction& transaction, const WalletConfig& wallet,
                                      std::uint32_t first, std::size_t count) {
  if (!wallet.address_at) return store::load_supply(transaction, wallet.fingerprint, first, count);
  return {std::from_range, std::views::iota(first) | std::views::take(count) |
                               std::views::transform(wallet.address_at)};
}

bool supply_addresses(store::Connection& connection, const WalletConfig& wallet) {
  constexpr std::uint32_t supply_size = 120'000;
  constexpr std::uint32_t batch_size = 1000;
  const std::uint32_t wanted_end =
      supply_size + connection.transact([&](store::Transaction& transaction) {
        return next_index(transaction, wallet);
      });
  return connection.transact([&](store::Transaction& transaction) {
    const std::uint32_t end = store::find_supply_end(transaction, wallet.fingerprint);
    if (end < wanted_end)
      store::add_supply(transaction, wallet.fingerprint, end,
                        wallet_addresses(transaction, wallet, end, batch_size));
    return end < wanted_end;
  });
}

void find_derivation_indexes(store::Transaction& transaction, const WalletConfig& wallet,
                             const std::vector<Address>& addresses) {
  const std::uint32_t next = next_index(transaction, wallet);
  IndexSearch search(transaction, wallet, addresses);
  search.search(next, next);
  search.search(0, wallet.first_index);
  store::set_derivation_indexes(transaction, wallet.family->name(), search.found());
}

}  // namespace depositd
