#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "os/files.hpp"

namespace depositd::cli {

/// The derivation index at which each wallet continued after earlier restores. A later restore must
/// go beyond that index, or it would give the same addresses to other users. The store cannot hold
/// this record, because a restore replaces the store. So the record is a file, with a copy in each
/// folder that may outlive the store.
class RestoredIndexes {
public:
  /// Reads every copy. Throws InputError if a copy is damaged.
  explicit RestoredIndexes(std::vector<os::Path> folders);

  /// Returns zero for a wallet that no restore has moved.
  std::uint32_t of(const std::string& wallet) const;
  void raise(const std::string& wallet, std::uint32_t index);

  /// Writes every copy, and returns the cause for each copy that could not be written.
  std::vector<std::string> save() const;

private:
  std::vector<os::Path> folders_;
  std::map<std::string, std::uint32_t> indexes_;
};

}  // namespace depositd::cli
