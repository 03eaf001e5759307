#include <algorithm>

#include "chains/evm/blocks.hpp"
#include "chains/evm/node.hpp"
#include "chains/evm/readers.hpp"

namespace depositd::evm {
namespace {

Task<> ask_for_receipt(Node& node, const Transfer& payment, CoinEvidence& evidence) {
  evidence.has_succeeded = (co_await node.receipt(payment.tx_hash, payment.block.hash)).succeeded;
}

/// Compares the recipient's balance before and after the block. The address has received at least
/// the increase, and exactly the increase if no coins left the address.
Task<> compare_balances(Node& node, const Transfer& payment, CoinEvidence& evidence) {
  const BlockHeight height = payment.block.height;
  const Amount before = co_await node.balance({payment.to}, height - 1);
  const Amount after = co_await node.balance({payment.to}, height);
  if (after < before) co_return;
  evidence.at_least = after.saturating_sub(before);
  if (co_await node.is_idle(payment.to, height - 1, height)) evidence.at_most = evidence.at_least;
}

/// If no coins have ever left the address, its current balance is an upper limit for the payment.
Task<> read_present_balance(Node& node, const Transfer& payment, CoinEvidence& evidence) {
  if (evidence.at_most) co_return;
  const BlockHeight head = (co_await node.header("latest")).id.height;
  if (head >= payment.block.height && co_await node.is_idle(payment.to, std::nullopt, head))
    evidence.at_most = co_await node.balance({payment.to}, head);
}

class EvmEvidenceReader final : public EvidenceReader {
public:
  EvmEvidenceReader(const Network& network, Rpc& rpc) : network_(network), node_(network, rpc) {}

  Task<> correct_by_receipt(const Header& header, TxHash tx_hash, Transfers& transfers) override {
    if (!uses_logs(network_) || !std::ranges::contains(detail_of(header).tx_hashes, tx_hash))
      co_return;
    Receipt receipt = co_await node_.receipt(tx_hash, header.id.hash);
    std::erase_if(transfers, [&](const Transfer& one) {
      return one.tx_hash == tx_hash && (!one.contract.empty() || network_.native_logs);
    });
    for (Transfer& transfer : receipt.transfers) {
      transfer.block_time = header.time;
      transfers.push_back(transfer);
    }
  }

  /// Asks for the payment's receipt and the recipient's balances. Any fact that the node cannot
  /// provide stays unknown.
  Task<CoinEvidence> coin_evidence(const Header& header, const Transfer& payment) override {
    CoinEvidence evidence;
    evidence.has_succeeded = std::ranges::contains(detail_of(header).tx_hashes, payment.tx_hash);
    for (const auto ask : {ask_for_receipt, compare_balances, read_present_balance}) {
      if (!evidence.has_succeeded) break;
      try {
        co_await ask(node_, payment, evidence);
      } catch (const ProviderError&) {
        // A node that lacks old state may still answer the next question.
      }
    }
    co_return evidence;
  }

private:
  const Network& network_;
  Node node_;
};

}  // namespace

std::unique_ptr<EvidenceReader> make_evidence_reader(const Network& network, Rpc& rpc) {
  return std::make_unique<EvmEvidenceReader>(network, rpc);
}

}  // namespace depositd::evm
