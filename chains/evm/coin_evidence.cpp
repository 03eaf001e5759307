#include "chains/evm/coin_evidence.hpp"

#include <algorithm>

#include "chains/evm/blocks.hpp"

namespace depositd::evm {
namespace {

Task<> ask_for_receipt(Node& node, const Transfer& payment, CoinEvidence& evidence) {
  evidence.has_succeeded = (co_await node.receipt(payment.tx_hash, payment.block.hash)).succeeded;
}

/// An address has received at least what its balance gained, and exactly that if nothing left it.
Task<> compare_balances(Node& node, const Transfer& payment, CoinEvidence& evidence) {
  const BlockHeight height = payment.block.height;
  const Amount before = co_await node.balance({payment.to}, height - 1);
  const Amount after = co_await node.balance({payment.to}, height);
  if (after < before) co_return;
  evidence.at_least = after.less(before);
  if (co_await node.is_idle(payment.to, height - 1, height)) evidence.at_most = evidence.at_least;
}

/// An address from which nothing has ever left still holds all that it has received.
Task<> read_present_balance(Node& node, const Transfer& payment, CoinEvidence& evidence) {
  if (evidence.at_most) co_return;
  const BlockHeight head = (co_await node.header("latest")).id.height;
  if (head >= payment.block.height && co_await node.is_idle(payment.to, std::nullopt, head))
    evidence.at_most = co_await node.balance({payment.to}, head);
}

}  // namespace

Task<CoinEvidence> find_coin_evidence(Node& node, const Header& header, const Transfer& payment) {
  CoinEvidence evidence;
  evidence.has_succeeded = std::ranges::contains(detail_of(header).tx_hashes, payment.tx_hash);
  for (const auto ask : {ask_for_receipt, compare_balances, read_present_balance}) {
    if (!evidence.has_succeeded) break;
    try {
      co_await ask(node, payment, evidence);
    } catch (const ProviderError&) {
      // A node that lacks old state may still answer the next question.
    }
  }
  co_return evidence;
}

}  // namespace depositd::evm
