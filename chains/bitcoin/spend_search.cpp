#include "chains/bitcoin/spend_search.hpp"

#include <format>
#include <ranges>

#include "chains/bitcoin/raw.hpp"

namespace depositd::bitcoin {

Task<TxOutcome> SpendSearch::outcome_of(const FeeMarket& fee_market, const SignedTx& sent) {
  const Transaction transaction = read_raw_transaction(sent.signed_bytes);
  if (searched_.size() > 10'000) searched_.clear();
  const BlockHeight searched =
      searched_.try_emplace(sent.tx_hash, sent.parameters.anchor.height).first->second;

  std::vector<Header> headers;
  for (Header header = fee_market.head; header.id.height > searched;) {
    headers.push_back(header);
    header = co_await reader_.header_of(header.parent);
    if (header.id.height != headers.back().id.height - 1)
      throw unavailable("the parent of a block has another height");
  }

  TxOutcome pending{StepState::pending};
  for (const Header& header : std::views::reverse(headers)) {
    const Spenders* const spenders = co_await spenders_in(header);
    const bool is_final = header.id.height <= fee_market.finalized.id.height;
    for (const Transaction::Input& input : transaction.inputs) {
      const auto found = spenders->find(out_point(input.source, input.output));
      if (found == spenders->end()) continue;
      const std::string_view spender = bytes_of(found->second);
      if (spender != sent.tx_hash.bytes())
        co_return is_final
            ? TxOutcome{StepState::dropped,
                        {},
                        {},
                        std::format("{} has spent one of its inputs", to_hex(spender))}
            : pending;
      if (!is_final) co_return TxOutcome{StepState::mined, header.id.height};
      co_return TxOutcome{StepState::succeeded, header.id.height, sent.parameters.max_fee()};
    }
    if (is_final) searched_[sent.tx_hash] = header.id.height;
  }
  co_return pending;
}

Task<const SpendSearch::Spenders*> SpendSearch::spenders_in(Header header) {
  constexpr std::size_t max_blocks = 12;
  const std::pair key(header.id.height, header.id.hash);
  if (!blocks_.contains(key)) {
    const BlockBatch batch{.headers = {header}};
    const BlockContents contents = co_await reader_.read_blocks(batch);
    if (blocks_.size() == max_blocks) blocks_.erase(blocks_.begin());
    Spenders& spenders = blocks_[key];
    for (const Spend& spend : contents.spends) {
      spend.tx_hash.bytes().copy(spenders[out_point(spend.source, spend.output)].data(),
                                 sizeof(Word));
    }
  }
  co_return &blocks_.at(key);
}

}  // namespace depositd::bitcoin
