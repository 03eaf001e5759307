#pragma once

#include <optional>
#include <string>

#include "core/orders/order.hpp"

namespace depositd::api {

/// A link that opens a wallet with a payment filled in.
struct PaymentUri {
  std::string text;
  /// False if scanners are known to misread the link in a QR code.
  bool is_scannable = false;
};

/// Returns a BIP-21, Solana Pay or EIP-681 link that sends `amount` to the instruction's address.
/// Returns no value on TRON, whose wallets share no such form.
std::optional<PaymentUri> payment_uri(const Instruction& instruction, const Amount& amount);

}  // namespace depositd::api
