#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "config/config.hpp"
#include "store/queue.hpp"

namespace depositd {

/// What a notifier has done, and how much more it can take.
struct Handover {
  EndpointId endpoint;
  std::int64_t epoch = 0;
  std::vector<store::Parcel> results;
  /// The receiver answered 410.
  bool disable = false;
  std::int64_t tried_up_to = 0;
  std::int64_t read_up_to = 0;
  std::vector<std::int64_t> retrying;
  std::size_t fresh_wanted = 0;
  std::size_t retries_wanted = 0;
};

struct Consignment {
  store::Endpoint endpoint;
  store::FreshParcels fresh;
  std::vector<store::Parcel> due;
  std::optional<Time> next_due;
  /// Dead letters or rejections were reported, which other endpoints may want to hear of.
  bool made_events = false;
};

/// Stores a notifier's results and gives it more work. None if its endpoint is deleted.
std::optional<Consignment> exchange_parcels(store::Transaction& transaction, const Config& config,
                                            const Handover& handover, Time now);

}  // namespace depositd
