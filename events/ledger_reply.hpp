#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace depositd {

/// What a ledger service says in the body of its reply: `{"code": N, "message": …}`.
struct LedgerReply {
  /// None if the body is not of that shape.
  std::optional<std::int64_t> code;
  std::string message;
  std::optional<std::string> reference;
};

/// `reference_path` is such as "data.pay_order_no". Text is cut to 255 bytes, and made one line.
LedgerReply read_ledger_reply(std::string_view body, std::string_view reference_path);

}  // namespace depositd
