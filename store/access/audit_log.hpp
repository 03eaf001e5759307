#pragma once

#include <optional>
#include <string>

#include "store/listing.hpp"

namespace depositd::store {

/// One action that an operator has taken through the API.
struct LogEntry {
  LogId id;
  Time at;
  std::string actor;
  /// The request's HTTP method and path.
  std::string request;
  std::optional<std::string> detail;
};

void append_log_entry(Transaction& transaction, const LogEntry& entry);

Page<LogEntry> list_log_entries(Transaction& transaction, const std::optional<std::string>& actor,
                                const Paging& paging);

}  // namespace depositd::store
