#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "store/api_keys.hpp"

namespace depositd::api {

/// The API keys that are valid, so that a request can be refused before its body is read.
/// Any thread may use it.
class Keyring {
public:
  /// The name of the key from the environment or `data_dir`, which alone manages the others.
  static constexpr std::string_view admin = "admin";

  explicit Keyring(std::string_view admin_key);

  /// Adds the key, or drops it if it is revoked.
  void update(const store::ApiKey& key);

  /// The name of the key, if it is valid.
  std::optional<std::string> identify(std::string_view key) const;

private:
  mutable std::mutex mutex_;
  /// By hash, so the time that a search takes tells nothing of any key.
  std::map<std::string, std::string> names_;
};

}  // namespace depositd::api
