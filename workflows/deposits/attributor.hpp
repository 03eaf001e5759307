#pragma once

#include <map>
#include <vector>

#include "core/deposits/asset_history.hpp"
#include "core/exceptions/exception.hpp"
#include "store/scan/chains.hpp"
#include "workflows/deposits/origins.hpp"
#include "workflows/deposits/recipients.hpp"

namespace depositd {

/// Decides who each transfer of one read belongs to. This class loads the facts, and `core/` has
/// the rules.
class Attributor {
public:
  /// With `looks_back`, a transfer counts even from before the scan's start, its address's import
  /// or its asset's listing. The caller must hold the chain's cursor.
  Attributor(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
             const store::ChainRecord& chain_record, const BlockContents& contents,
             bool looks_back);

  /// The caller must lock the recent orders and add them to the recipients before it calls
  /// `attribute`.
  Recipients& recipients() { return recipients_; }

  /// Returns no value if the transfer must not be recorded. `known` is the transfer's stored
  /// deposit, or null.
  std::optional<Attribution> attribute(const DepositId& id, const Transfer& transfer,
                                       const Deposit* known) const;

  /// Returns how staff have settled an earlier exception that can only be about this transfer. Such
  /// an exception is a complaint about a transaction that pays us nothing else, or a surplus of
  /// exactly this amount.
  std::optional<Settlement> earlier_settlement(const Transfer& transfer) const;

  bool was_listed(const Transfer& transfer) const {
    return assets_.was_listed(transfer.contract, transfer.block.height);
  }

private:
  ReviewFacts review_facts(const Transfer& transfer, const Asset& asset, const Order* order,
                           const Deposit* known) const;

  const Config& config_;
  const ChainConfig& chain_;
  const store::ChainRecord& chain_record_;
  const Transfers& transfers_;
  bool looks_back_;

  std::string network_;
  Recipients recipients_;
  Origins origins_;
  AssetHistory assets_;
  std::map<TxHash, Time> pending_times_;
  std::vector<Exception> resolved_;
};

}  // namespace depositd
