#include "api/orders/payment_uri.hpp"

#include <format>

#include "chains/family.hpp"

namespace depositd::api {

std::optional<PaymentUri> payment_uri(const Instruction& instruction, const Amount& amount) {
  const Family& family = find_family(instruction.family);
  const std::string address = family.format_address(instruction.address);
  const std::string coins = amount.to_string(instruction.decimals);
  const bool is_native = instruction.contract.empty();

  if (family.kind() == "bitcoin")
    return PaymentUri{std::format("bitcoin:{}?amount={}", address, coins), true};

  if (family.kind() == "solana") {
    std::string text = std::format("solana:{}?amount={}", address, coins);
    if (!is_native) text += "&spl-token=" + family.format_address(instruction.contract);
    return PaymentUri{text, true};
  }

  if (family.kind() == "evm") {
    const std::string chain_id = instruction.network.substr(instruction.network.find(':') + 1);
    if (is_native)
      return PaymentUri{
          std::format("ethereum:{}@{}?value={}", address, chain_id, amount.to_string())};
    // The link starts with the token's contract, which some scanners take for the recipient.
    return PaymentUri{std::format("ethereum:{}@{}/transfer?address={}&uint256={}",
                                  family.format_address(instruction.contract), chain_id, address,
                                  amount.to_string())};
  }
  return std::nullopt;
}

}  // namespace depositd::api
