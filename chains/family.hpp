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

/// Selects the logs that we want, by their contract and their first topic. An empty `contract`
/// matches every contract.
struct LogSource {
  Address contract;
  Word topic{};
  friend bool operator==(const LogSource&, const LogSource&) = default;
};

/// One blockchain, such as Polygon, with the assets and logs that we watch on it.
struct Network {
  const Family* family = nullptr;
  /// The chain id or the genesis block's hash, as Family::parse_identity returns it.
  std::string identity;
  std::vector<Asset> assets;
  Duration block_time{};
  /// True if the node logs each move of the native coin, as on Polygon. No traces are needed then.
  bool native_logs = false;
  /// The value of each option in Family::options, by the option's key.
  std::map<std::string_view, std::int64_t> options;
  /// The logs that the contract watches ask for.
  std::vector<LogSource> log_sources;

  /// Returns a key such as "evm:137". Records are stored under this key, so a chain can be renamed
  /// in the config without losing them.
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
  /// The address type, with the same values as `script` in the config.
  std::string_view script;
};

/// The elliptic curve of a family's keys.
enum class Curve { secp256k1, ed25519 };

/// The constants and features of one family of chains.
struct Traits {
  int native_decimals = 0;
  /// Set only if all networks of the family use the same symbol for their native coin.
  std::string_view native_symbol;
  /// The config key that identifies a network.
  std::string_view identity_key;
  bool has_tokens = true;
  /// None if the family's addresses cannot be derived from an xpub.
  std::optional<AccountPath> account_path;
  Curve curve = Curve::secp256k1;
  /// True if a wallet can pay the fee of another wallet's transfer.
  bool has_fee_payer = false;
  /// The decimals of the unit in which people write gas prices, such as 9 for gwei.
  int price_decimals = 0;
  bool has_contract_logs = false;
  /// True if blocks are slow and their times are inexact. The time at which a payment entered the
  /// mempool then decides whether it was on time.
  bool has_mempool = false;
  /// True if money is spent as whole outputs of earlier transactions (UTXOs).
  bool has_outputs = false;
  bool finds_native_by_address = false;
  /// True if nodes serve final blocks through a second API, which may have its own URL.
  bool has_solidity_api = false;
  /// The WebSocket message that subscribes to new blocks. Empty if the family has no such message.
  std::string_view head_subscription;

  /// True if a deposit address needs the native coin from the gas wallet before it can send a
  /// token.
  bool needs_top_ups() const { return !has_outputs && !has_fee_payer; }
  bool has_gas_wallet() const { return !has_outputs; }
};

/// An integer setting in the config that only the chains of some families accept.
struct FamilyOption {
  std::string_view key;
  std::int64_t usual = 0;
  std::int64_t min = 0;
  std::int64_t max = 0;
};

/// Makes an address from an uncompressed public key of 65 bytes.
using AddressMaker = std::function<Address(std::string_view)>;

/// Signs a digest, and returns r, s and the recovery id.
using SignDigest = std::function<std::string(std::string_view)>;

/// Lets a family sign without seeing the private key.
struct SigningKey {
  /// The key has 65 bytes on secp256k1, and 32 bytes on ed25519.
  std::string public_key;
  /// On ed25519, the function signs the whole message, and returns 64 bytes.
  SignDigest sign;
};

using SigningKeys = std::map<Address, SigningKey>;

struct RawTx {
  TxHash hash;
  std::string bytes;
};

/// Holds everything that differs between kinds of chain, such as EVM, TRON and Bitcoin. The `parse`
/// methods throw InputError.
class Family {
public:
  virtual ~Family() = default;

  /// Networks on which the same addresses are valid have the same family name.
  virtual std::string_view name() const = 0;
  /// Returns the family's name in the config. This differs from `name` only for a test network that
  /// has its own address format.
  virtual std::string_view kind() const { return name(); }
  /// Returns the family of the same kind that serves a chain's `network` setting, such as
  /// "testnet".
  virtual const Family& for_network(std::string_view network) const;

  virtual Traits traits() const = 0;
  virtual std::vector<FamilyOption> options() const { return {}; }
  virtual std::string parse_identity(std::string_view text) const = 0;

  virtual Address parse_address(std::string_view text) const = 0;
  virtual std::string format_address(const Address& address) const = 0;
  /// Returns the address maker for a wallet. `version` is the four version bytes of the wallet's
  /// key, and `script` is the wallet's `script` setting, which may be empty.
  virtual AddressMaker address_maker(std::string_view version, std::string_view script) const = 0;

  /// Returns the address that the keystore uses for a public key.
  virtual Address address_of_key(std::string_view public_key) const = 0;

  virtual TxHash parse_tx_hash(std::string_view text) const = 0;
  virtual std::string format_hash(std::string_view bytes) const = 0;

  /// Returns none unless the reply says that we call too often. In that case, returns the pause
  /// that the reply asks for, or zero if the reply names no pause.
  virtual std::optional<Duration> throttling(const Reply& reply) const = 0;

  // The network and the Rpc must outlive each of these readers.

  virtual std::unique_ptr<BlockReader> open_block_reader(const Network& network,
                                                         Rpc& rpc) const = 0;
  virtual std::unique_ptr<BalanceReader> open_balance_reader(const Network& network,
                                                             Rpc& rpc) const = 0;
  virtual std::unique_ptr<TransactionInspector> open_inspector(const Network& network,
                                                               Rpc& rpc) const = 0;
  /// Returns null unless the family has the trait `has_mempool`.
  virtual std::unique_ptr<MempoolReader> open_mempool_reader(Rpc& /*rpc*/) const { return nullptr; }
  /// Returns null for a family whose block reads show every transfer.
  virtual std::unique_ptr<EvidenceReader> open_evidence_reader(const Network& /*network*/,
                                                               Rpc& /*rpc*/) const {
    return nullptr;
  }

  /// All three arguments must outlive the sender.
  virtual std::unique_ptr<Sender> open_sender(const Network& network, const FeeRules& rules,
                                              Rpc& rpc) const = 0;

  /// Encodes and signs the draft, and sets the `output` of each leg. `keys` has the key of each
  /// sender and of the fee payer. Throws if the draft's coins do not add up to its amounts and
  /// fees.
  virtual RawTx sign(const Network& network, TxDraft& draft, const SigningKeys& keys) const = 0;

  /// Returns an empty outline unless the family has the trait `has_outputs`. Throws ProviderError.
  virtual TxOutline outline(std::string_view /*signed_bytes*/) const { return {}; }

  /// Returns the smallest amount of the native coin that nodes let anyone send to the address.
  virtual Amount dust_limit(const Address& /*to*/) const { return {}; }

  /// Returns true if no private key can exist for the address, so that only a program can move its
  /// money.
  virtual bool is_keyless(const Address& /*address*/) const { return false; }
};

const std::vector<const Family*>& families();

/// Finds a family by its `name`. Throws InputError for an unknown name.
const Family& find_family(std::string_view name);

}  // namespace depositd
