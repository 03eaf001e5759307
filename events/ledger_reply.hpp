#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace depositd {

/// What a ledger service says in the body of its reply: `{"code": N, "message": …}`.
struct LedgerReply {
  /// The code is empty if the body does not have that shape.
  std::optional<std::int64_t> code;
  std::string message;
  std::optional<std::string> reference;
};

/// `reference_path` is a dotted path such as "data.pay_order_no". Each text is cut to 255 bytes,
/// and its control characters become spaces.
LedgerReply read_ledger_reply(std::string_view body, std::string_view reference_path);

}  // namespace depositd
