#include "workflows/scan/rescans.hpp"

#include <boost/json/serialize.hpp>

#include "events/deposit.hpp"
#include "store/operations/leases.hpp"

namespace depositd {

CommitResult record_rescan(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, const RescanId& id, ChainFindings findings,
                           BlockHeight last, Time now) {
  constexpr std::size_t max_shown = 200;
  store::Rescan rescan = store::lock_rescan(transaction, id).value();
  if (rescan.ended_at) return {};
  const auto is_of_another = [&](const auto& one) {
    return rescan.tx_hash && one.tx_hash != rescan.tx_hash;
  };
  std::erase_if(findings.contents.transfers, is_of_another);
  std::erase_if(findings.contents.logs, is_of_another);

  findings.looks_back = !rescan.is_automatic;
  if (!rescan.tx_hash) findings.blocks = {rescan.next_block.value(), last};
  transaction.begin_trial();
  CommitResult recorded = record_findings(transaction, config, chain, findings, now);
  if (rescan.is_dry_run) transaction.undo_trial();

  JsonArray found = parse_stored(rescan.found).as_array();
  for (const Deposit& deposit : recorded.new_deposits) {
    if (found.size() == max_shown) break;
    JsonObject shown =
        deposit_json({deposit, {chain.name, chain.family(), last, config.ledger_decimals}});
    shown.emplace("outcome", to_string(deposit.attribution.purpose));
    found.emplace_back(std::move(shown));
  }
  rescan.found = boost::json::serialize(found);
  rescan.found_count += std::ssize(recorded.new_deposits);
  rescan.untraced_count += std::ssize(findings.contents.untraced);
  rescan.next_block = last + 1;
  if (last >= rescan.to_block) rescan.ended_at = now;
  store::save_rescan(transaction, rescan);
  return recorded;
}

void set_rescan_block(store::Transaction& transaction, const RescanId& id,
                      std::optional<BlockHeight> height, Time now) {
  store::Rescan rescan = store::lock_rescan(transaction, id).value();
  rescan.from_block = rescan.to_block = rescan.next_block = height;
  if (!height) {
    rescan.error = "the provider does not know this transaction";
    rescan.ended_at = now;
  }
  store::save_rescan(transaction, rescan);
}

void request_rescan(store::Transaction& transaction, const store::Rescan& rescan) {
  store::save_rescan(transaction, rescan);
  store::announce(transaction, store::Topic::jobs(rescan.network));
}

void stop_rescan(store::Transaction& transaction, store::Rescan& rescan, const std::string& actor,
                 Time now) {
  if (rescan.ended_at) return;
  rescan.error = "stopped by " + actor;
  rescan.ended_at = now;
  store::save_rescan(transaction, rescan);
}

}  // namespace depositd
