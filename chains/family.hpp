#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chains/reader.hpp"
#include "chains/rpc.hpp"
#include "core/credit_rules.hpp"

namespace depositd {

class Family;

struct Network {
  const Family* family = nullptr;
  /// The chain id or the genesis block, as Family::parse_identity gives it.
  std::string identity;
  std::vector<Asset> assets;
  Duration block_time{};
  /// The node logs each move of the native coin, as on Polygon, so that no traces are needed.
  bool native_logs = false;

  /// Such as "evm:137". Records are stored under this, so that renaming a chain changes nothing.
  std::string key() const;

  bool watches_native() const { return find_asset(assets, {}) != nullptr; }
};

/// All that differs between kinds of chain. The `parse` methods throw InputError.
class Family {
public:
  virtual ~Family() = default;

  virtual std::string_view name() const = 0;
  virtual int native_decimals() const = 0;

  /// The config key that identifies a network.
  virtual std::string_view identity_key() const = 0;
  virtual std::string parse_identity(std::string_view text) const = 0;

  virtual Address parse_address(std::string_view text) const = 0;
  virtual std::string format_address(const Address& address) const = 0;
  /// `public_key` is uncompressed: 65 bytes.
  virtual Address address_of(std::string_view public_key) const = 0;

  virtual TxHash parse_tx_hash(std::string_view text) const = 0;
  virtual std::string format_hash(std::string_view bytes) const = 0;

  /// If the reply says that we ask too often: the pause that it names, or else zero.
  virtual std::optional<Duration> throttling(const Reply& reply) const = 0;

  /// The WebSocket message that asks for news of each block; none if there is no such thing.
  virtual std::string_view head_subscription() const { return {}; }

  /// Both arguments must outlive the reader.
  virtual std::unique_ptr<Reader> open(const Network& network, Rpc& rpc) const = 0;
};

const std::vector<const Family*>& families();

/// Throws InputError for an unknown name.
const Family& find_family(std::string_view name);

}  // namespace depositd
