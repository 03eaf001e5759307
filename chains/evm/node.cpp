#include "chains/evm/node.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "async/gather.hpp"
#include "chains/evm/blocks.hpp"
#include "chains/evm/fields.hpp"
#include "chains/token.hpp"

namespace depositd::evm {
namespace {

Logs reject_if_truncated(Logs logs) {
  // These counts are the usual limits. Some providers cut the list at their limit without an error.
  if (logs.count == 10'000 || logs.count == 20'000) {
    throw ProviderError(ProviderError::Kind::too_large, "eth_getLogs may have been cut short");
  }
  return logs;
}

}  // namespace

std::string quoted_hex(std::string_view bytes) {
  return std::format(R"("0x{}")", to_hex(bytes));
}

std::string quoted_height(BlockHeight height) {
  return std::format(R"("0x{:x}")", height.value);
}

Task<Reply> Node::call(std::string_view method, std::string_view params) {
  return rpc_.call(jsonrpc::query(method, params));
}

Task<Header> Node::header(std::string tag) {
  co_return decode_header(co_await call("eth_getBlockByNumber", '"' + tag + R"(",false)"));
}

Task<Header> Node::header(BlockHeight height) {
  Header found = co_await header(std::format("0x{:x}", height.value));
  if (found.id.height != height) {
    throw unavailable("block {} came in place of {}", found.id.height.value, height.value);
  }
  co_return found;
}

Task<Logs> Node::logs(const Header& header, const std::vector<Address>& recipients) {
  const std::string filter =
      std::format(R"({{"blockHash":{},{}}})", quoted_hex(header.id.hash.bytes()),
                  log_filter(network_, recipients));
  Logs found = reject_if_truncated(decode_logs(co_await call("eth_getLogs", filter), network_));
  for_each_entry(found, [&](auto& entry) {
    if (entry.block != header.id) {
      throw unavailable("the logs of block {} are of another block", header.id.height.value);
    }
    entry.block_time = header.time;
  });
  co_return found;
}

Task<Logs> Node::logs(BlockHeight first, BlockHeight last, const std::vector<Address>& recipients) {
  const std::string filter =
      std::format(R"({{"fromBlock":{},"toBlock":{},{}}})", quoted_height(first),
                  quoted_height(last), log_filter(network_, recipients));
  Logs found = reject_if_truncated(decode_logs(co_await call("eth_getLogs", filter), network_));
  for_each_entry(found, [&](const auto& entry) {
    if (entry.block.height < first || entry.block.height > last) {
      throw unavailable("the logs from block {} are of other blocks", first.value);
    }
  });
  co_return found;
}

Task<Receipt> Node::receipt(TxHash tx_hash, BlockHash block_hash) {
  const std::string hash = quoted_hex(tx_hash.bytes());
  Receipt found = decode_receipt(co_await call("eth_getTransactionReceipt", hash), network_);
  if (found.tx_hash != tx_hash || found.block_hash != block_hash) {
    throw unavailable("the receipt of {} is of another block", hash);
  }
  co_return found;
}

Task<std::vector<Receipt>> Node::listed_receipts(const Header& header, bool is_last_resort) {
  try {
    co_return decode_block_receipts(
        co_await call("eth_getBlockReceipts", quoted_hex(header.id.hash.bytes())), network_);
  } catch (const ProviderError& error) {
    if (!error.may_try_other_request() && !is_last_resort) throw;
  }
  co_return {};
}

Task<std::vector<Receipt>> Node::receipts(const Header& header, bool is_last_resort) {
  const std::vector<TxHash>& hashes = detail_of(header).tx_hashes;
  std::vector<Receipt> found = co_await listed_receipts(header, is_last_resort);
  std::set<TxHash> missing(hashes.begin(), hashes.end());
  int extras = 0;
  for (const Receipt& one : found) {
    // Polygon may add one receipt for a state-sync transaction, which older headers do not list.
    const bool is_extra = missing.erase(one.tx_hash) == 0;
    const bool is_wrong = is_extra && (++extras > 1 || std::ranges::contains(hashes, one.tx_hash));
    if (is_wrong || one.block_hash != header.id.hash) {
      throw unavailable("the receipts of block {} do not match its transactions",
                        header.id.height.value);
    }
  }
  const auto fetch = [&](const TxHash& hash) { return receipt(hash, header.id.hash); };
  found.append_range(co_await gather(missing, fetch));
  co_return found;
}

Task<Amount> Node::balance(Holding holding, BlockHeight height) {
  const bool is_coin = holding.contract.empty();
  const std::string_view method = is_coin ? "eth_getBalance" : "eth_call";
  const std::string subject =
      is_coin
          ? quoted_hex(holding.address.bytes())
          : std::format(R"({{"to":{},"data":"0x{}{:0>64}"}})", quoted_hex(holding.contract.bytes()),
                        token::balance_selector, to_hex(holding.address.bytes()));
  co_return amount_of(
      decode_state(co_await call(method, subject + ',' + quoted_height(height)), method));
}

Task<std::int64_t> Node::transaction_count(Address address, std::string block) {
  constexpr std::string_view method = "eth_getTransactionCount";
  const std::string params = std::format("{},{}", quoted_hex(address.bytes()), block);
  co_return quantity_of(decode_digits(co_await call(method, params), method));
}

Task<Amount> Node::nonce(Address address, BlockHeight height) {
  constexpr std::string_view method = "eth_getTransactionCount";
  co_return amount_of(decode_state(
      co_await call(method, quoted_hex(address.bytes()) + ',' + quoted_height(height)), method));
}

Task<bool> Node::is_idle(Address address, std::optional<BlockHeight> from, BlockHeight to) {
  Amount before;
  if (from) before = co_await nonce(address, *from);
  if (co_await nonce(address, to) != before) co_return false;
  const std::string params = quoted_hex(address.bytes()) + ',' + quoted_height(to);
  const std::string code = decode_digits(co_await call("eth_getCode", params), "eth_getCode");
  const bool has_code = !code.empty();
  co_return !has_code;
}

}  // namespace depositd::evm
