#include "store/scan/gaps.hpp"

#include <format>
#include <limits>

#include "api/routes.hpp"
#include "workflows/scan/controls.hpp"

namespace depositd::api {
namespace {

net::Response list_gaps(Call& call) {
  const ChainConfig& chain = call.chain_in_path();
  return list_reply(store::list_gaps(call.store(), chain.network.key(), call.paging()),
                    [&](const store::Gap& gap) {
                      return Fields()
                          .add("id", std::to_string(gap.blocks.first.value))
                          .add("chain", chain.name)
                          .add("from_block", gap.blocks.first)
                          .add("to_block", gap.blocks.last)
                          .add("missing", "coins_paid_by_contracts")
                          .add("opened_at", gap.opened_at)
                          .take();
                    });
}

net::Response post_dismissal(Call& call) {
  constexpr std::int64_t max_block = std::numeric_limits<std::int64_t>::max() / 2;
  const ChainConfig& chain = call.chain_in_path();
  const Input body = call.body({"from_block", "to_block", "note"});
  const BlockHeight first{body["from_block"].integer(0, max_block)};
  const BlockHeight last{body["to_block"].integer(first.value, max_block)};
  const std::string note = body["note"].paragraphs();
  const BlockCount count = dismiss_gaps(call.store(), chain, {first, last});
  const std::string result =
      std::format("dismissed {} of the blocks from {} to {}", count, first.value, last.value);
  call.log_detail = std::format("{}: {}", result, note);
  return json_reply(Fields().add("chain", chain.name).add("result", result).take());
}

}  // namespace

Routes gap_routes() {
  return {
      {"GET", "/v1/chains/{}/gaps", list_gaps, list_parameters()},
      {"POST", "/v1/chains/{}/gaps/dismiss", post_dismissal},
  };
}

}  // namespace depositd::api
