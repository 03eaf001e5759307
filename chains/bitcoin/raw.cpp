#include "chains/bitcoin/raw.hpp"

#include <algorithm>
#include <utility>

#include <boost/container/small_vector.hpp>

#include "chains/bitcoin/scripts.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd::bitcoin {
namespace {

constexpr std::size_t header_size = 80;
constexpr std::size_t merkle_root_at = 36;
constexpr std::uint16_t coinbase_maturity = 100;

class Cursor {
public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }
  /// Returns the bytes that have been taken since `rest()` returned `earlier`.
  std::string_view since(std::string_view earlier) const {
    return earlier.substr(0, earlier.size() - rest_.size());
  }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw unavailable("a raw block or transaction is cut short");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::uint64_t number(std::size_t size) {
    const std::string_view bytes = take(size);
    std::uint64_t value = 0;
    for (; size > 0; --size) {
      value = value << 8U | byte_data(bytes)[size - 1];
    }
    return value;
  }

  std::uint64_t count() {
    const std::uint64_t first = number(1);
    return first < 0xfd ? first : number(std::size_t{2} << (first - 0xfd));
  }

  std::string_view counted_bytes() { return take(count()); }

private:
  std::string_view rest_;
};

Word double_sha256(std::initializer_list<std::string_view> parts) {
  return sha256_of({bytes_of(sha256_of(parts))});
}

/// Reverses a hash's bytes, because users and nodes display hashes in reverse order.
template <class Hash>
Hash in_display_order(std::string_view bytes) {
  Word backwards;
  std::ranges::reverse_copy(bytes, backwards.begin());
  return Hash(bytes_of(backwards));
}

/// Overwrites `transaction` with the next transaction, and returns its hash.
Word take_transaction(Cursor& cursor, Transaction& transaction) {
  const std::string_view version = cursor.take(4);
  const bool has_witness = cursor.rest().starts_with('\0');
  if (has_witness && cursor.number(2) != 0x0100)
    throw ProviderError(ProviderError::Kind::unsupported, "a transaction is in an unknown format");

  transaction.inputs.clear();
  transaction.outputs.clear();
  boost::container::small_vector<std::string_view, 8> unlocking;
  const std::string_view body = cursor.rest();
  for (std::uint64_t left = cursor.count(); left > 0; --left) {
    const auto source = in_display_order<TxHash>(cursor.take(32));
    transaction.inputs.push_back({source, static_cast<std::uint32_t>(cursor.number(4))});
    unlocking.push_back(cursor.counted_bytes());
    cursor.take(4);
  }
  for (std::uint64_t left = cursor.count(); left > 0; --left) {
    const std::uint64_t satoshis = cursor.number(8);
    transaction.add_output(satoshis, cursor.counted_bytes());
  }
  const std::string_view stripped = cursor.since(body);

  std::vector<std::string_view> witness;
  for (std::size_t i = 0; i < unlocking.size(); ++i) {
    witness.clear();
    for (std::uint64_t left = has_witness ? cursor.count() : 0; left > 0; --left) {
      witness.push_back(cursor.counted_bytes());
    }
    transaction.inputs[i].owner = owner_of(unlocking[i], witness);
  }
  const Word hash = double_sha256({version, stripped, cursor.take(4)});
  transaction.id = in_display_order<TxHash>(bytes_of(hash));
  if (unlocking.size() == 1 && transaction.inputs[0].source.bytes() == bytes_of(Word{}))
    transaction.inputs.clear();
  return hash;
}

std::optional<Word> merkle_root(std::vector<Word> hashes) {
  while (hashes.size() > 1) {
    for (std::size_t i = 0; i < hashes.size(); i += 2) {
      const bool is_paired = i + 1 < hashes.size();
      // A block that repeats its last transactions has the same root, and we would count their
      // outputs twice.
      if (is_paired && hashes[i] == hashes[i + 1]) return std::nullopt;
      hashes[i / 2] = double_sha256({bytes_of(hashes[i]), bytes_of(hashes[is_paired ? i + 1 : i])});
    }
    hashes.resize((hashes.size() + 1) / 2);
  }
  return hashes.empty() ? std::nullopt : std::optional(hashes[0]);
}

}  // namespace

void Transaction::add_output(std::uint64_t satoshis, std::string_view script) {
  outputs.push_back(
      {Amount(satoshis), script.size() <= Address::capacity ? Address(script) : Address()});
}

void Transaction::add_to(BlockContents& contents, const Header& header) const {
  for (const Input& input : inputs) {
    contents.spends.push_back({header.id.height, id, input.source, input.output, input.owner});
  }
  Transfer transfer{.block = header.id, .block_time = header.time, .tx_hash = id};
  if (inputs.empty()) transfer.maturity = coinbase_maturity;
  for (const Output& output : outputs) {
    transfer.to = output.script;
    transfer.amount = output.amount;
    contents.transfers.push_back(transfer);
    ++transfer.position;
  }
}

Transaction read_raw_transaction(std::string_view bytes) {
  Cursor cursor(bytes);
  Transaction transaction;
  take_transaction(cursor, transaction);
  if (!cursor.rest().empty()) throw unavailable("a raw transaction has bytes after its end");
  return transaction;
}

BlockContents read_raw_block(std::string_view bytes, const Header& header) {
  Cursor cursor(bytes);
  const std::string_view head = cursor.take(header_size);
  BlockContents contents;
  constexpr std::size_t usual_bytes_an_output = 100;
  contents.transfers.reserve(bytes.size() / usual_bytes_an_output);
  contents.spends.reserve(bytes.size() / usual_bytes_an_output);
  std::vector<Word> ids;
  Transaction transaction;
  for (std::uint64_t left = cursor.count(); left > 0; --left) {
    ids.push_back(take_transaction(cursor, transaction));
    transaction.add_to(contents, header);
  }
  const std::optional<Word> root = merkle_root(std::move(ids));
  if (in_display_order<BlockHash>(bytes_of(double_sha256({head}))) != header.id.hash || !root ||
      bytes_of(*root) != head.substr(merkle_root_at, 32))
    throw unavailable("the content of block {} does not match its hash", header.id.height.value);
  return contents;
}

}  // namespace depositd::bitcoin
