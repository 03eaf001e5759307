#include "sandbox/chain.hpp"

#include <algorithm>
#include <utility>

#include "chains/bitcoin/signing.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"

namespace depositd::sandbox {
namespace {

constexpr std::size_t height_size = 8;

/// The hash starts with the height, as on TRON.
BlockHash make_hash(BlockHeight height, std::uint64_t serial) {
  const std::string number = big_endian(height.value, height_size);
  return BlockHash(number + sha256(number + big_endian(serial, 8)).substr(height_size));
}

}  // namespace

Chain::Chain(const Settings& settings)
    : settings_(settings), head_(settings.head), finalized_(head_ - settings.finality_lag) {}

Payment Chain::pay(Payment payment) {
  const std::scoped_lock lock(mutex_);
  if (payment.tx_hash.empty()) {
    const std::string half = sha256(big_endian(++serial_, 8));
    payment.tx_hash = TxHash((half + half).substr(0, settings_.hash_size));
    if (settings_.has_outputs) {
      payment.bytes = bitcoin::encode_unsigned({{payment.tx_hash}}, {{payment.amount, payment.to}});
      payment.tx_hash = bitcoin::read_raw_transaction(payment.bytes).id;
    }
  }
  return pending_.emplace_back(payment);
}

void Chain::submit(const std::vector<Payment>& payments) {
  const std::scoped_lock lock(mutex_);
  const auto holds_it = [&](const std::vector<Payment>& list) {
    return std::ranges::contains(list, payments.at(0).tx_hash, &Payment::tx_hash);
  };
  const auto is_mined = [&](const auto& entry) { return holds_it(entry.second->payments); };
  if (!holds_it(pending_) && std::ranges::none_of(mined_, is_mined))
    pending_.append_range(payments);
}

std::vector<Payment> Chain::mempool() const {
  const std::scoped_lock lock(mutex_);
  return pending_;
}

void Chain::drop(const TxHash& tx_hash) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(pending_, [&](const Payment& one) { return one.tx_hash == tx_hash; });
}

void Chain::mine(BlockCount count) {
  const std::scoped_lock lock(mutex_);
  const auto is_skipped = [this](BlockHeight height) {
    return settings_.skips && height > settings_.head && height.value % 5 == 2;
  };
  for (; count > 0 || is_skipped(head_); --count) {
    const auto parent = locked_at(head_);
    ++head_;
    // Competing blocks at one height have different times, as on TRON.
    const Duration slip(static_cast<std::int64_t>(++serial_ % 997));
    const Time slot = settings_.head_time + (head_ - settings_.head) * settings_.block_time;
    std::erase_if(pending_, [&](const Payment& one) {
      return one.valid_until < slot + slip ||
             one.last_block_count < head_.value - parent->skipped_count;
    });
    mined_[head_] =
        std::make_shared<Block>(Block{{head_, make_hash(head_, serial_)},
                                      parent->id.hash,
                                      slot + slip,
                                      is_skipped(head_) ? std::vector<Payment>() : take_minable(),
                                      is_skipped(head_),
                                      parent->skipped_count + (is_skipped(head_) ? 1 : 0),
                                      logs_coins_,
                                      base_fee_});
  }
  const BlockHeight deep = head_ - settings_.finality_lag;
  finalized_ = std::max(finalized_, is_skipped(deep) ? deep + 1 : deep);
}

void Chain::start_logging_coins() {
  const std::scoped_lock lock(mutex_);
  logs_coins_ = true;
}

void Chain::set_base_fee(std::int64_t base_fee) {
  const std::scoped_lock lock(mutex_);
  base_fee_ = base_fee;
}

std::vector<Payment> Chain::take_unspent() {
  std::map<OutPoint, TxHash> spenders;
  const auto claim_inputs = [&](const Payment& payment) {
    for (const OutPoint& input : payment.inputs) {
      spenders[input] = payment.tx_hash;
    }
  };
  for (const auto& [height, block] : mined_) {
    std::ranges::for_each(block->payments, claim_inputs);
  }
  std::vector<Payment> taken;
  for (const Payment& payment : std::exchange(pending_, {})) {
    const auto is_lost = [&](const OutPoint& input) {
      return spenders.contains(input) && spenders[input] != payment.tx_hash;
    };
    if (std::ranges::any_of(payment.inputs, is_lost)) continue;
    if (payment.price < base_fee_ && payment.is_signed) {
      pending_.push_back(payment);
    } else {
      claim_inputs(taken.emplace_back(payment));
    }
  }
  return taken;
}

std::vector<Payment> Chain::take_minable() {
  if (settings_.has_outputs && std::ranges::any_of(pending_, &Payment::is_signed))
    return take_unspent();
  if (std::ranges::none_of(pending_, [](const Payment& one) { return one.nonce.has_value(); }))
    return std::exchange(pending_, {});
  std::map<Address, std::int64_t> counts;
  for (const auto& [height, block] : mined_) {
    for (const Payment& payment : block->payments) {
      ++counts[payment.from];
    }
  }
  std::ranges::stable_sort(pending_, {}, &Payment::nonce);
  std::vector<Payment> taken;
  for (Payment& payment : std::exchange(pending_, {})) {
    std::int64_t& count = counts[payment.from];
    if (!payment.nonce || (payment.nonce == count && payment.price >= base_fee_)) {
      ++count;
      taken.push_back(payment);
    } else if (payment.nonce >= count) {
      pending_.push_back(payment);
    }
  }
  return taken;
}

std::vector<Payment> Chain::roll_back(BlockCount depth) {
  const std::scoped_lock lock(mutex_);
  std::vector<Payment> dropped;
  for (; depth > 0; --depth, head_ = head_ - 1) {
    if (const auto block = mined_.extract(head_)) {
      const std::vector<Payment>& payments = block.mapped()->payments;
      dropped.insert(dropped.begin(), payments.begin(), payments.end());
    }
  }
  finalized_ = std::min(finalized_, head_);
  indexed_ = std::min(indexed_, head_);
  return dropped;
}

void Chain::mirror(const Chain& truth, BlockCount lag, const std::function<void(Block&)>& edit) {
  const std::scoped_lock lock(mutex_, truth.mutex_);
  head_ = truth.head_ - lag;
  finalized_ = truth.finalized_ - lag;
  pending_ = truth.pending_;
  indexed_ = {};
  const auto known = std::exchange(mined_, {});
  for (const auto& [height, block] : truth.mined_) {
    if (height > head_) break;
    const auto same = known.find(height);
    if (same != known.end() && same->second->id == block->id) {
      mined_.insert(*same);
      continue;
    }
    const auto copy = std::make_shared<Block>(*block);
    if (edit && !copy->is_skipped) edit(*copy);
    mined_[height] = copy;
  }
}

BlockHeight Chain::head() const {
  const std::scoped_lock lock(mutex_);
  return head_;
}

BlockHeight Chain::finalized() const {
  const std::scoped_lock lock(mutex_);
  return finalized_;
}

std::shared_ptr<const Block> Chain::at(BlockHeight height) const {
  const std::scoped_lock lock(mutex_);
  return locked_at(height);
}

std::shared_ptr<const Block> Chain::find(const BlockHash& hash) const {
  const auto block =
      at({parse_integer(to_hex(hash.bytes().substr(0, height_size)), 16).value_or(-1)});
  return block && block->id.hash == hash ? block : nullptr;
}

std::shared_ptr<const Block> Chain::block_of(const TxHash& tx_hash) const {
  for (const auto& block : blocks_with_payments()) {
    const auto& payments = block->payments;
    if (std::ranges::contains(payments, tx_hash, &Payment::tx_hash)) return block;
  }
  return nullptr;
}

std::vector<std::shared_ptr<const Block>> Chain::blocks_with_payments() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<const Block>> blocks;
  for (const auto& [height, block] : mined_) {
    if (!block->payments.empty()) blocks.push_back(block);
  }
  return blocks;
}

std::vector<std::shared_ptr<const Block>> Chain::blocks_with(const Address& address) const {
  const std::scoped_lock lock(mutex_);
  for (auto entry = mined_.upper_bound(indexed_); entry != mined_.end(); ++entry) {
    for (const Payment& payment : entry->second->payments) {
      heights_[payment.from].insert(entry->first);
      heights_[payment.to].insert(entry->first);
    }
  }
  indexed_ = head_;
  std::vector<std::shared_ptr<const Block>> blocks;
  for (const BlockHeight height : heights_[address]) {
    if (auto block = locked_at(height)) blocks.push_back(std::move(block));
  }
  return blocks;
}

Amount Chain::balance(const Holding& holding, BlockHeight height) const {
  SignedAmount sum;
  for (const auto& block : blocks_with(holding.address)) {
    if (block->id.height > height) break;
    for (const Payment& payment : block->payments) {
      if (payment.from == holding.address && holding.contract.empty())
        sum = sum - SignedAmount(payment.fee);
      if (payment.fails || payment.contract != holding.contract) continue;
      if (payment.to == holding.address) sum += SignedAmount(payment.amount);
      if (payment.from == holding.address) sum = sum - SignedAmount(payment.amount);
    }
  }
  return sum.is_negative() ? Amount() : Amount::parse(sum.to_string());
}

std::int64_t Chain::count_sent(const Address& address, BlockHeight height) const {
  std::int64_t count = 0;
  for (const auto& block : blocks_with(address)) {
    if (block->id.height <= height)
      count += std::ranges::count(block->payments, address, &Payment::from);
  }
  return count;
}

std::shared_ptr<const Block> Chain::locked_at(BlockHeight height) const {
  if (height.value < 0 || height > head_) return nullptr;
  if (const auto found = mined_.find(height); found != mined_.end()) return found->second;
  const Time time = settings_.head_time + (height - settings_.head) * settings_.block_time;
  return std::make_shared<Block>(
      Block{{height, make_hash(height, 0)}, make_hash(height - 1, 0), time});
}

}  // namespace depositd::sandbox
