#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>

#include "chains/tron/transaction.hpp"
#include "sandbox/chain.hpp"

namespace depositd::sandbox {

/// Simulates the checks that java-tron makes on a broadcast transaction: the signature, anchor and
/// expiry, and the sender's activation, bandwidth, energy and stake. Used resources do not recover
/// over time.
///
/// This class is thread-safe. Each returned string is the JSON of a reply.
class TronAccounts {
public:
  static constexpr std::int64_t energy_price = 100;

  explicit TronAccounts(Chain& chain) : chain_(chain) {}

  void stake(const Address& owner, std::int64_t trx);
  void blacklist(const Address& owner);
  /// Sets the energy that a token transfer really takes. `simulate` always reports 64,285.
  void set_energy(std::int64_t energy);
  /// Returns the stake, in sun, that is delegated to the account.
  std::int64_t lent_to(const Address& account) const;

  static std::string parameters();
  std::string resources(const Address& account) const;
  std::string free_stake(const Address& owner) const;
  std::string simulate(const Address& owner, const Address& token, std::string_view data) const;
  std::string is_blacklisted(const Address& account) const;
  std::string broadcast(std::string_view bytes);

private:
  struct Operation {
    tron::ContractType type = tron::ContractType::account_create;
    Payment payment;
    std::int64_t sun = 0;
    std::int64_t fee_limit = 0;
    std::int64_t bandwidth = 0;
    std::int64_t energy = 0;
  };

  struct State {
    bool is_active = false;
    std::int64_t bandwidth_used = 0;
    std::int64_t energy_used = 0;
    std::int64_t lent = 0;
    std::int64_t borrowed = 0;
    /// The TRX that the account's pending transactions will spend.
    Amount promised;
  };

  Operation read(std::string_view bytes) const;
  static void read_contract(std::string_view bytes, Operation& operation);
  State state_of(const Address& account) const;
  std::int64_t unlent(const Address& owner) const;
  bool reverts(const Payment& payment) const;
  void validate(const Operation& operation) const;
  void execute(Operation& operation, std::int64_t size) const;

  Chain& chain_;
  mutable std::mutex mutex_;
  std::map<Address, std::int64_t> stakes_;
  std::set<Address> blacklist_;
  std::int64_t energy_ = 64'285;
  std::map<TxHash, Operation> operations_;
};

}  // namespace depositd::sandbox
