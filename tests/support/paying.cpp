#include "tests/support/paying.hpp"

#include <set>

#include "codec/hash.hpp"
#include "events/payout.hpp"
#include "events/sweep.hpp"
#include "keys/ed25519.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "store/outgoing/payouts.hpp"
#include "store/outgoing/sweeps.hpp"
#include "workflows/outgoing/hot_wallets.hpp"
#include "workflows/outgoing/payouts.hpp"

namespace depositd::test {

World::Setup Paying::setup_on(const std::string& chain, const std::string& payouts, int providers) {
  const std::string coin = std::map<std::string, std::string>{{"tron", "TRX"},
                                                              {"polygon", "POL"},
                                                              {"ethereum", "ETH"},
                                                              {"bitcoin", "BTC"},
                                                              {"solana", "SOL"}}
                               .at(chain);
  const bool has_token = chain != "bitcoin";
  const std::string token_limits =
      has_token ? "payouts.max_amount.USDT = '500'\npayouts.daily_limit.USDT = '5000'" : "";
  return {.chain = chain,
          .assets = std::format(R"([{}"{}"])", has_token ? R"("USDT", )" : "", coin),
          .more = std::format(R"(audit_after = "1s"
payouts.max_amount.{0} = "50"
payouts.daily_limit.{0} = "500"
{1}
{2}
{3}
)",
                              coin, token_limits,
                              chain == "solana" ? "" : "payouts.replace_after = '2s'", payouts),
          .providers = providers,
          .settings = "keystore.path = 'k'\nwebhooks.polled = true\n",
          .tick = 10ms};
}

Paying::Paying(const Setup& setup, std::string_view tokens) : World(setup) {
  pay(hot_wallet(), tokens);
  chain().pay({hot_wallet(), units("1000", config().chains[0].payouts->coin_decimals)});
  finalize();
}

Address Paying::recipient(int number) const {
  // A Solana address that has no key would need approval.
  const bool needs_key = config().chains[0].family().traits().curve == Curve::ed25519;
  return needs_key ? Address(ed25519::public_key(sha256(std::to_string(number)))) : sample(number);
}

std::vector<Sweep> Paying::sweeps() {
  const auto page = store().transact(
      [&](auto& transaction) { return store::list_sweeps(transaction, {}, {.limit = 1000}); });
  return {page.items.rbegin(), page.items.rend()};
}

std::vector<Sweep> Paying::pass_until_swept(std::size_t count) {
  const auto has_ended = [](const Sweep& one) { return one.ended_at.has_value(); };
  for (int blocks = 0; sweeps().size() < count || !std::ranges::all_of(sweeps(), has_ended);
       blocks += 2) {
    if (blocks > 600)
      FAIL("the sweeps do not end: "
           << (sweeps().empty() ? "" : boost::json::serialize(sweep_json(sweeps().back()))));
    pass(2);
  }
  return sweeps();
}

void Paying::lose_mempool() {
  for (const sandbox::Payment& pending : chain().mempool()) {
    chain().drop(pending.tx_hash);
  }
}

Payout Paying::ask(const std::string& id, const Address& to, std::string_view amount,
                   std::string_view asset) {
  const ChainConfig& chain = config().chains[0];
  const Asset& paid = asset.empty() ? chain.network.assets[0] : chain.asset(asset);
  Payout request = new_payout(chain, paid, id, "cashier");
  request.to = to;
  request.amount = units(amount, paid.decimals);
  return store().transact([&](auto& transaction) {
    return create_payouts(transaction, config(), {request}, now()).payouts.at(0);
  });
}

Payout Paying::payout(const std::string& id) {
  return store().transact(
      [&](auto& transaction) { return store::find_payouts(transaction, {payout_id(id)}).at(0); });
}

Payout Paying::change(const std::string& id, const std::function<void(Payout&)>& action) {
  return store().transact([&](auto& transaction) {
    return change_payout(transaction, config(), payout_id(id), action, now());
  });
}

Payout Paying::cancel_payout(const std::string& id) {
  return store().transact([&](auto& transaction) {
    return depositd::cancel_payout(transaction, config(), payout_id(id), now());
  });
}

Transfers Paying::unexplained() {
  return store().transact([&](auto& transaction) {
    return store::find_unexplained_outflows(transaction, config().chains[0].network.key());
  });
}

void Paying::explain(const TxHash& tx_hash, const std::optional<std::string>& id,
                     const std::optional<Address>& to) {
  store().transact([&](auto& transaction) {
    explain_outflow(transaction, config(), config().chains[0],
                    {tx_hash, id, "It was not a payout.", std::nullopt, to}, now());
  });
}

Recovery Paying::recovery() {
  return store().transact([&](auto& transaction) {
    return require_hot_wallet(transaction, config().chains[0]).recovery;
  });
}

void Paying::pass(int blocks) {
  for (; blocks > 0; --blocks) {
    chain().mine();
    run(150ms);
  }
}

std::string_view Paying::pass_until_ended(const std::string& id) {
  for (int blocks = 0; !payout(id).ended_at; blocks += 2) {
    if (blocks > 600)
      FAIL("the payout does not end: " << boost::json::serialize(payout_json(payout(id))));
    pass(2);
  }
  return to_string(payout(id).status);
}

int Paying::times_paid(const Address& recipient, BlockHeight up_to) {
  std::set<TxHash> hashes;
  for (const auto& block : chain().blocks_with_payments()) {
    for (const sandbox::Payment& paid : block->payments) {
      if (block->id.height <= up_to && paid.from == hot_wallet() && paid.to == recipient &&
          !paid.fails)
        hashes.insert(paid.tx_hash);
    }
  }
  return static_cast<int>(hashes.size());
}

}  // namespace depositd::test
