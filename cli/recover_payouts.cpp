#include <print>
#include <set>

#include "api/outgoing/payout_sheet.hpp"
#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "core/outgoing/hot_wallet.hpp"
#include "events/json_text.hpp"

namespace depositd::cli {
namespace {

using sandbox::text_at;

/// Matches what has left the hot wallets, and the payouts that a restore holds, with the ledger's
/// list.
class PayoutRecovery {
public:
  PayoutRecovery(const Config& config, sandbox::ApiClient& api, bool is_confirmed)
      : config_(config), api_(api), is_confirmed_(is_confirmed) {}

  /// Keeps the ledger's payouts that the store does not show as ended or under way.
  void read_ledger(std::vector<api::PayoutRow> rows) {
    for (api::PayoutRow& row : rows) {
      const net::Response known = api_.send({"GET", "/v1/payouts/" + to_string(row.payout.id)});
      if (known.status != 200 && known.status != 404) throw std::runtime_error(known.body);
      listed_.emplace(row.payout.merchant_payout_id, payment_of(row.payout));
      if (known.status == 200) {
        const Json payout = read_json(known.body);
        if (!payout.at("ended_at").is_null() || payout.at("status") == "sending") continue;
      }
      candidates_.emplace(payment_of(row.payout), std::move(row));
    }
  }

  void match_outflows() {
    const Json reply = api_.get("/v1/hot-wallets/outflows");
    const JsonArray& outflows = reply.at("items").as_array();
    std::multiset<std::string> payments;
    for (const Json& outflow : outflows) {
      payments.insert(payment_of(outflow));
    }
    for (const Json& outflow : outflows) {
      const Payout* const payout = match(outflow, payments.count(payment_of(outflow)) == 1);
      std::optional<std::string> id;
      if (payout != nullptr) id = *matched_.insert(payout->merchant_payout_id).first;
      if (payout != nullptr && is_confirmed_)
        api_.post("/v1/hot-wallets/outflows/explain",
                  Fields()
                      .put("chain", outflow.at("chain"))
                      .put("tx_hash", outflow.at("tx_hash"))
                      .put("to_address", outflow.at("to_address"))
                      .add("merchant_payout_id", id)
                      .add("payment_order_id", payout->refunded_order)
                      .take());
      if (payout == nullptr) unexplained_.insert(payment_of(outflow));
      report(id ? "paid" : "unexplained", id,
             std::format("{} in {}", payment_of(outflow), text_at(outflow, "/tx_hash")));
    }
  }

  /// A held payout that the ledger does not list may have been canceled, so it stays held. A payout
  /// also stays held while an unexplained outflow could be its payment.
  void match_held_payouts() {
    JsonArray held;
    api_.for_each("/v1/payouts?hold=restored&",
                  [&](const Json& payout) { held.push_back(payout); });
    for (const Json& payout : held) {
      const std::string id = text_at(payout, "/merchant_payout_id");
      if (matched_.contains(id)) continue;
      const bool is_wanted = listed_.contains(id) && listed_.at(id) == payment_of(payout) &&
                             !unexplained_.contains(payment_of(payout));
      if (is_wanted && is_confirmed_)
        api_.post("/v1/payouts/" + text_at(payout, "/id") + "/release");
      report(is_wanted ? "released" : "held", id, payment_of(payout));
    }
  }

  const JsonArray& findings() const { return findings_; }

private:
  static std::string payment_of(const Json& one) {
    return std::format("{} {} on {} to {}", text_at(one, "/amount"),
                       one.at("asset").is_null() ? "units" : text_at(one, "/asset"),
                       text_at(one, "/chain"), text_at(one, "/to_address"));
  }

  std::string payment_of(const Payout& payout) const {
    return payment_of(
        Json{{"amount", payout.amount.to_string(payout.decimals)},
             {"asset", payout.asset},
             {"chain", payout.chain},
             {"to_address", config_.chain(payout.chain).family().format_address(payout.to)}});
  }

  /// The ledger's hash decides. Without that, the payment must fit only one outflow and only one
  /// row.
  const Payout* match(const Json& outflow, bool is_only_outflow) const {
    const TxHash hash = config_.chain(text_at(outflow, "/chain"))
                            .family()
                            .parse_tx_hash(text_at(outflow, "/tx_hash"));
    const auto [first, end] = candidates_.equal_range(payment_of(outflow));
    for (auto entry = first; entry != end; ++entry) {
      if (entry->second.tx_hash == hash) return &entry->second.payout;
    }
    const bool is_certain =
        is_only_outflow && std::distance(first, end) == 1 && !first->second.tx_hash;
    return is_certain ? &first->second.payout : nullptr;
  }

  void report(std::string_view finding, const std::optional<std::string>& id,
              const std::string& payment) {
    findings_.emplace_back(Fields()
                               .add("finding", finding)
                               .add("merchant_payout_id", id)
                               .add("payment", payment)
                               .take());
  }

  const Config& config_;
  sandbox::ApiClient& api_;
  bool is_confirmed_;
  /// The payment of each of the ledger's ids, as text.
  std::map<std::string, std::string> listed_;
  std::multimap<std::string, api::PayoutRow> candidates_;
  std::set<std::string> matched_;
  std::set<std::string> unexplained_;
  JsonArray findings_;
};

}  // namespace

int recover_payouts(const ClientOptions& client, const PayoutOptions& options) {
  const Config config = Config::load(client.config_file);
  sandbox::ApiClient api = connect_to(config, client.url);
  const Json wallets = api.get("/v1/hot-wallets");
  for (const Json& wallet : wallets.at("items").as_array()) {
    const Recovery stage = wallet.at("recovery").is_null()
                               ? Recovery::none
                               : parse_enum<Recovery>(text_at(wallet, "/recovery"));
    // Until then, the list of outflows may be incomplete, and a match could be wrong.
    if (stage != Recovery::none && stage != Recovery::explaining)
      throw std::runtime_error(
          std::format("{}: {}; try again later", text_at(wallet, "/chain"), describe(stage)));
  }

  PayoutRecovery recovery(config, api, options.is_confirmed);
  if (!options.file.empty())
    recovery.read_ledger(
        api::read_payout_sheet(os::read_file(options.file, api::max_payout_sheet_bytes),
                               {options.chain, options.asset}, config)
            .rows);
  recovery.match_outflows();
  recovery.match_held_payouts();
  if (client.as_json) {
    std::println("{}", write_json(Fields().put("items", recovery.findings()).take()));
    return 0;
  }
  for (const Json& one : recovery.findings()) {
    std::println("{:<11}  {}  {}", text_at(one, "/finding"),
                 one.at("merchant_payout_id").is_null()
                     ? "-"
                     : excerpt(text_at(one, "/merchant_payout_id"), 255),
                 text_at(one, "/payment"));
  }
  if (recovery.findings().empty()) {
    std::println("Every outflow is explained, and a restore holds no payout.");
  } else if (!options.is_confirmed) {
    std::println(
        "Nothing was changed. To record the matches with your ledger's list, give --ledger and "
        "--yes.");
  }
  return 0;
}

}  // namespace depositd::cli
