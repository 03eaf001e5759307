#include "sandbox/evm_wire.hpp"

#include <format>
#include <set>

#include "chains/evm/bloom.hpp"
#include "chains/token.hpp"
#include "sandbox/wire.hpp"

namespace depositd::sandbox::evm {
namespace {

std::string quantity(const Amount& amount) {
  const std::string digits = to_hex(bytes_of(amount.word()));
  return "0x" + digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

std::string frame(const Address& from, const Address& to, const Amount& value,
                  std::string_view more) {
  return std::format(R"({{"from":"0x{}","to":"0x{}","value":"{}","type":"CALL"{}}})", hex(from),
                     hex(to), quantity(value), more);
}

/// The call that the transaction itself makes.
std::string outer_call(const Payment& payment, std::string_view more) {
  if (!payment.contract.empty()) return frame(payment.from, payment.contract, Amount(), more);
  if (payment.is_internal) return frame(payment.from, payment.from, Amount(), more);
  return frame(payment.from, payment.to, payment.amount, more);
}

std::string place_fields(const Block& block, std::size_t place) {
  return std::format(
      R"("blockNumber":"0x{:x}","transactionHash":"0x{}","transactionIndex":"0x{:x}","blockHash":"0x{}")",
      block.id.height.value, hex(block.payments[place].tx_hash), place, hex(block.id.hash));
}

}  // namespace

std::optional<Log> Wire::log_of(const Block& block, const Payment& payment) const {
  static const Word transfer = token::word_of(token::transfer_topic);
  static const Word log_transfer =
      token::word_of("e6497e3ee548a3372136af2fcb0696db31fc6cf20260707645068bd3fe97f3c4");
  static const Address system = token::address_of("0000000000000000000000000000000000001010");
  if (payment.fails || (payment.nonce && payment.amount.is_zero())) return std::nullopt;
  const Word from = as_word(payment.from);
  const Word to = as_word(payment.to);
  if (!payment.contract.empty()) return Log{payment.contract, {transfer, from, to}, 3};
  if (native_logs_) return Log{system, {log_transfer, as_word(system), from, to}, 4, 4};
  if (block.logs_coins) return Log{token::address_of(token::coin_emitter), {transfer, from, to}, 3};
  return std::nullopt;
}

void Wire::append_log(std::string& json, const Block& block, std::size_t place,
                      const Log& log) const {
  json.append(R"({"address":"0x)").append(hex(log.emitter)).append(R"(","topics":[)");
  for (std::size_t i = 0; i < log.topic_count; ++i) {
    json.append(i == 0 ? "\"0x" : ",\"0x").append(to_hex(bytes_of(log.topics[i]))).append("\"");
  }
  json.append(R"(],"data":"0x)").append(to_hex(bytes_of(block.payments[place].amount.word())));
  json.append(2 * sizeof(Word) * log.spare_words, '0');
  json += '"';
  if (has_log_times_)
    json += std::format(R"(,"blockTimestamp":"0x{:x}")", unix_seconds(block.time));
  json += std::format(R"(,{},"logIndex":"0x{:x}","removed":false}})", place_fields(block, place),
                      place);
}

std::string Wire::receipt(const Block& block, std::size_t place) const {
  const Payment& payment = block.payments[place];
  std::string logs;
  if (const auto log = log_of(block, payment)) append_log(logs, block, place, *log);
  // The chain knows only the whole fee, so the receipt shows it as one flat charge.
  const std::string fee =
      payment.nonce ? std::format(R"(,"gasUsed":"0x1","effectiveGasPrice":"0x0","l1Fee":"{}")",
                                  quantity(payment.fee))
                    : "";
  return std::format(R"({{{}{},"logs":[{}],"status":"0x{}"}})", place_fields(block, place), fee,
                     logs, payment.fails ? 0 : 1);
}

std::string Wire::block(const Block& block, bool with_transactions) const {
  std::set<std::string> logged;
  for (const Payment& payment : block.payments) {
    const auto log = log_of(block, payment);
    if (!log) continue;
    logged.emplace(log->emitter.bytes());
    for (std::size_t i = 0; i < log->topic_count; ++i) {
      logged.emplace(bytes_of(log->topics[i]));
    }
  }
  depositd::evm::Bloom bloom;
  for (const std::string& item : logged) {
    bloom.add(item);
  }
  const std::string transactions = list_of(block, [&](std::size_t place) {
    const Payment& payment = block.payments[place];
    std::string hash = std::format(R"("0x{}")", hex(payment.tx_hash));
    if (!with_transactions) return hash;
    return outer_call(
        payment, std::format(R"(,"hash":{},"nonce":"0x{:x}")", hash, payment.nonce.value_or(0)));
  });
  return std::format(
      R"({{"baseFeePerGas":"0x{:x}",{}"hash":"0x{}","logsBloom":"0x{}","number":"0x{:x}","parentHash":"0x{}","timestamp":"0x{:x}","transactions":{}}})",
      block.base_fee,
      block.logs_coins ? std::format(R"("blockAccessListHash":"0x{:064}",)", 0) : "",
      hex(block.id.hash), to_hex(bloom.bytes()), block.id.height.value, hex(block.parent),
      unix_seconds(block.time), transactions);
}

std::string Wire::receipts(const Block& block) const {
  return list_of(block, [&](std::size_t place) { return receipt(block, place); });
}

std::string Wire::call_trace(const Payment& payment) {
  std::string more;
  if (payment.is_internal) {
    more = std::format(R"(,"calls":[{}])", frame(payment.from, payment.to, payment.amount, ""));
  }
  if (payment.fails) more += R"(,"error":"execution reverted")";
  return outer_call(payment, more);
}

std::string Wire::call_traces(const Block& block) {
  return list_of(block, [&](std::size_t place) {
    const Payment& payment = block.payments[place];
    return std::format(R"({{"txHash":"0x{}","result":{}}})", hex(payment.tx_hash),
                       call_trace(payment));
  });
}

}  // namespace depositd::sandbox::evm
