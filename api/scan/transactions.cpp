#include <algorithm>

#include "api/routes.hpp"
#include "events/deposit.hpp"
#include "store/deposits/deposits.hpp"
#include "store/outgoing/sweeps.hpp"
#include "store/scan/chains.hpp"
#include "workflows/deposits/recipients.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd::api {
namespace {

/// Why a transaction is or is not a deposit. If its transfers have different verdicts, the
/// transaction gets the verdict that comes first in this list.
enum class TxVerdict {
  missed,
  before_start,
  not_scanned_yet,
  recorded,
  dust,
  other_token,
  sweep,
  untraced,
  not_our_address,
  no_transfer,
  failed,
  unknown
};

constexpr auto names_of(TxVerdict /*tag*/) {
  return names("missed", "before_start", "not_scanned_yet", "recorded", "dust", "other_token",
               "sweep", "untraced", "not_our_address", "no_transfer", "failed", "unknown");
}

constexpr std::size_t max_transfers_shown = 100;

struct Finding {
  TxVerdict verdict = TxVerdict::unknown;
  const Transfer* transfer = nullptr;
  std::optional<DepositId> deposit;
};

Finding classify_transfer(const Call& call, const ChainConfig& chain, const Transfer& transfer,
                          const Recipients& recipients, const store::ScannedRange& range) {
  if (recipients.find(transfer.to) == nullptr) return {TxVerdict::not_our_address, &transfer};
  if (find_asset(chain.network.assets, transfer.contract) == nullptr)
    return {TxVerdict::other_token, &transfer};

  const auto record = store::find_deposit(call.store(), deposit_id(chain.network.key(), transfer));
  if (record && record->deposit.status != DepositStatus::reverted)
    return {record->deposit.attribution.ignored == Ignored::dust ? TxVerdict::dust
                                                                 : TxVerdict::recorded,
            &transfer, record->deposit.id};
  if (transfer.block.height < range.first || !recipients.counts(transfer))
    return {TxVerdict::before_start, &transfer};
  return {transfer.block.height > range.scanned ? TxVerdict::not_scanned_yet : TxVerdict::missed,
          &transfer};
}

JsonObject finding_json(const Finding& finding, const ChainConfig& chain) {
  const Transfer& transfer = *finding.transfer;
  const Asset* const asset = find_asset(chain.network.assets, transfer.contract);
  const auto address = [&](const Address& one) {
    return one.empty() ? Json() : to_json(chain.family().format_address(one));
  };
  return Fields()
      .add("verdict", finding.verdict)
      .put("asset", asset == nullptr ? Json() : to_json(asset->symbol))
      .put("contract", address(transfer.contract))
      .put("amount",
           asset == nullptr ? Json() : to_json(transfer.amount.to_string(asset->decimals)))
      .add("amount_raw", transfer.amount.to_string())
      .put("from_address", address(transfer.from))
      .put("to_address", address(transfer.to))
      .add("deposit_id", finding.deposit)
      .take();
}

net::Response get_transaction(Call& call) {
  const ChainConfig& chain = call.chain_in_path();
  const std::string network = chain.network.key();
  const TxHash hash = chain.family().parse_tx_hash(call.id_text);
  const Inspection inspection = call.pipeline.inspect(chain, hash);
  const store::ScannedRange range = store::find_scanned_range(call.store(), network);
  const Recipients recipients(call.store(), chain, inspection.transfers);

  std::vector<Finding> findings;
  for (const Transfer& transfer : inspection.transfers) {
    findings.push_back(classify_transfer(call, chain, transfer, recipients, range));
  }
  std::ranges::stable_sort(findings, {}, &Finding::verdict);
  TxVerdict verdict = inspection.block ? TxVerdict::no_transfer : TxVerdict::unknown;
  if (inspection.has_failed) verdict = TxVerdict::failed;
  if (!findings.empty()) verdict = findings[0].verdict;
  if (inspection.is_untraced) verdict = std::min(verdict, TxVerdict::untraced);
  if (store::list_sweeps(call.store(), {.network = network, .tx_hash = hash}, {.limit = 1}).total >
      0)
    verdict = TxVerdict::sweep;

  JsonArray transfers;
  for (std::size_t i = 0; i < std::min(findings.size(), max_transfers_shown); ++i) {
    transfers.emplace_back(finding_json(findings[i], chain));
  }
  return json_reply(Fields()
                        .add("chain", chain.name)
                        .add("tx_hash", chain.family().format_hash(hash.bytes()))
                        .add("verdict", verdict)
                        .add("block_number", inspection.block)
                        .add("scanned", range.scanned)
                        .put("transfers", std::move(transfers))
                        .take());
}

}  // namespace

Routes transaction_routes() {
  return {{"GET", "/v1/chains/{}/transactions/{}", get_transaction}};
}

}  // namespace depositd::api
