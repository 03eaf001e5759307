#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/rates/rate_book.hpp"
#include "net/transport.hpp"

// The requests and replies of the public sources of exchange rates. None of them needs a key.
namespace depositd::rates {

enum class SourceKind { kraken, coinbase, okx, coingecko, frankfurter };

constexpr auto names_of(SourceKind /*tag*/) {
  return names("kraken", "coinbase", "okx", "coingecko", "frankfurter");
}

struct Source {
  SourceKind kind = SourceKind::kraken;
  net::Url url;

  std::string name() const { return std::string(to_string(kind)); }
};

net::Url public_url(SourceKind kind);

/// Returns the time between two reads of the source.
Duration read_every(SourceKind kind, Duration max_age);

/// Returns true if the source has a price for the asset.
bool lists(SourceKind kind, std::string_view symbol);

/// One request to a source.
struct SourceRead {
  net::Call call;
  /// Returns the quotes in the reply, or throws ProviderError. A quote with no time of its own is
  /// dated `now`.
  std::function<std::vector<PriceQuote>(net::Outcome outcome, Time now)> decode;
};

/// Returns the requests for the prices of the assets that the source lists, and for its fiat rates.
std::vector<SourceRead> plan_reads(const Source& source, const std::vector<std::string>& symbols,
                                   Duration max_age);

}  // namespace depositd::rates
