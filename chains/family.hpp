#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chains/balance_reader.hpp"
#include "chains/block_reader.hpp"
#include "chains/evidence_reader.hpp"
#include "chains/mempool_reader.hpp"
#include "chains/rpc.hpp"
#include "chains/sender.hpp"
#include "chains/transaction_inspector.hpp"
#include "core/deposits/credit_rules.hpp"

namespace depositd {

class Family;

/// A contract, or with none any contract, and the first topic of the logs that we want from it.
struct LogSource {
  Address contract;
  Word topic{};
  friend bool operator==(const LogSource&, const LogSource&) = default;
};

struct Network {
  const Family* family = nullptr;
  /// The chain id or the genesis block, as Family::parse_identity gives it.
  std::string identity;
  std::vector<Asset> assets;
  Duration block_time{};
  /// The node logs each move of the native coin, as on Polygon, so that no traces are needed.
  bool native_logs = false;
  /// By the keys of Family::options.
  std::map<std::string_view, std::int64_t> options;
  /// Of the contract watches.
  std::vector<LogSource> log_sources;

  /// Such as "evm:137". Records are stored under this, so that renaming a chain changes nothing.
  std::string key() const;

  bool watches_native() const { return find_asset(assets, {}) != nullptr; }
  bool wants_log(const Address& contract, const Word& topic) const {
    return std::ranges::any_of(log_sources, [&](const LogSource& one) {
      return one.topic == topic && (one.contract == contract || one.contract.empty());
    });
  }
};

/// A wallet's accounts are at m/purpose'/coin'/account'.
struct AccountPath {
  std::uint32_t purpose = 44;
  std::uint32_t coin = 0;
  /// As the config's `script`.
  std::string_view script;
};

/// What a kind of chain has.
struct Traits {
  int native_decimals = 0;
  /// If all its networks call their coin the same.
  std::string_view native_symbol;
  /// The config key that identifies a network.
  std::string_view identity_key;
  bool has_tokens = true;
  /// None if its addresses cannot come from an xpub.
  std::optional<AccountPath> account_path;
  bool can_sweep = false;
  /// Of the unit that people give gas prices in.
  int price_decimals = 0;
  bool has_contract_logs = false;
  /// Its blocks are slow and loosely timed, so the mempool decides what is on time.
  bool has_mempool = false;
  /// Money is spent as whole outputs of earlier transactions.
  bool has_outputs = false;
  bool finds_native_by_address = false;
  /// Its nodes serve final blocks through a second API, which may have a URL of its own.
  bool has_solidity_api = false;
  /// The WebSocket message that asks for news of each block, if there is one.
  std::string_view head_subscription;
};

/// A whole number that only some families' chains take in the config.
struct FamilyOption {
  std::string_view key;
  std::int64_t usual = 0;
  std::int64_t min = 0;
  std::int64_t max = 0;
};

/// From an uncompressed public key of 65 bytes.
using AddressMaker = std::function<Address(std::string_view)>;

/// Gives r, s and the recovery id.
using SignDigest = std::function<std::string(std::string_view)>;

/// All that differs between kinds of chain. The `parse` methods throw InputError.
class Family {
public:
  virtual ~Family() = default;

  /// Networks that share addresses share this.
  virtual std::string_view name() const = 0;
  /// What the config calls it. It differs only for a family whose test networks have their own
  /// addresses.
  virtual std::string_view kind() const { return name(); }
  /// The family of this kind for a chain's `network` setting.
  virtual const Family& for_network(std::string_view network) const;

  virtual Traits traits() const = 0;
  virtual std::vector<FamilyOption> options() const { return {}; }
  virtual std::string parse_identity(std::string_view text) const = 0;

  virtual Address parse_address(std::string_view text) const = 0;
  virtual std::string format_address(const Address& address) const = 0;
  /// For a wallet's key, with its four version bytes and its `script` setting, which may be empty.
  virtual AddressMaker address_maker(std::string_view version, std::string_view script) const = 0;

  virtual TxHash parse_tx_hash(std::string_view text) const = 0;
  virtual std::string format_hash(std::string_view bytes) const = 0;

  /// If the reply says that we ask too often: the pause that it names, or else zero.
  virtual std::optional<Duration> throttling(const Reply& reply) const = 0;

  // The network and the Rpc must outlive each of these readers.

  virtual std::unique_ptr<BlockReader> open_block_reader(const Network& network,
                                                         Rpc& rpc) const = 0;
  virtual std::unique_ptr<BalanceReader> open_balance_reader(const Network& network,
                                                             Rpc& rpc) const = 0;
  virtual std::unique_ptr<TransactionInspector> open_inspector(const Network& network,
                                                               Rpc& rpc) const = 0;
  /// Gives null unless the family has the trait `has_mempool`.
  virtual std::unique_ptr<MempoolReader> open_mempool_reader(Rpc& /*rpc*/) const { return nullptr; }
  /// Gives null for a family whose block reads show every transfer.
  virtual std::unique_ptr<EvidenceReader> open_evidence_reader(const Network& /*network*/,
                                                               Rpc& /*rpc*/) const {
    return nullptr;
  }

  // These two are for a family that can sweep.

  /// All three arguments must outlive the sender.
  virtual std::unique_ptr<Sender> open_sender(const Network& network, const SweepRules& rules,
                                              Rpc& rpc) const;

  /// Sets the step's hash and bytes. `token` is empty for the native coin.
  virtual void sign(const Network& network, SweepStep& step, const Address& token,
                    const SignDigest& sign_digest) const;
};

const std::vector<const Family*>& families();

/// By `name`. Throws InputError for an unknown one.
const Family& find_family(std::string_view name);

}  // namespace depositd
