#include "chains/bitcoin/replies.hpp"

#include <map>

#include "chains/bitcoin/scripts.hpp"
#include "chains/jsonrpc.hpp"
#include "chains/token.hpp"

namespace depositd::bitcoin {
namespace {

constexpr std::int64_t not_found_code = -5;

ProviderError::Kind classify(std::string_view /*method*/, std::int64_t /*code*/,
                             const std::string& text) {
  using enum ProviderError::Kind;
  if (contains_any(text, {"pruned"})) return pruned;
  return contains_any(text, {"not supported", "unsupported", "not allowed", "whitelist"})
             ? unsupported
             : unavailable;
}

template <class Read>
auto decode_result(Reply& reply, std::string_view method, Read read) {
  // A node with -rpcwhitelist refuses a method with HTTP 403 and an empty body.
  if (reply.status == 403)
    throw ProviderError(ProviderError::Kind::unsupported, "{} is forbidden", method);
  return jsonrpc::decode_result(reply, method, classify, read);
}

template <class Read>
auto decode_if_found(Reply& reply, std::string_view method, Read read)
    -> decltype(read(json::Value())) {
  try {
    return decode_result(reply, method, read);
  } catch (const jsonrpc::NodeError& error) {
    if (error.code() != not_found_code) throw;
  }
  return std::nullopt;
}

template <class Hash>
Hash hash_of(json::Value value) {
  return Hash(bytes_of(token::word_of(json::raw_text(value))));
}

std::string bytes_in(json::Value value) {
  std::optional<std::string> bytes = from_hex(json::raw_text(value));
  if (!bytes) throw unavailable("a reply has text in place of hex");
  return std::move(*bytes);
}

std::uint32_t small_number(json::Value value) {
  const std::uint64_t number = value.get_uint64();
  if (number >> 32U != 0) throw unavailable("a reply has a height or time of {}", number);
  return static_cast<std::uint32_t>(number);
}

Time time_of(json::Value value) {
  return Time(std::chrono::seconds(small_number(value)));
}

void read_input(json::Object object, Transaction& transaction) {
  Transaction::Input input;
  std::string unlocking;
  std::optional<std::string> spent;
  std::vector<std::string> witness;
  json::for_each_field(object, [&](auto key, json::Value value) {
    if (key == "txid") input.source = hash_of<TxHash>(value);
    if (key == "vout") input.output = small_number(value);
    if (key == "scriptSig") unlocking = bytes_in(json::at(value, "hex"));
    if (key == "prevout") spent = bytes_in(json::at(value, "scriptPubKey").find_field("hex"));
    if (key == "txinwitness") {
      for (json::Value item : value.get_array()) {
        witness.push_back(bytes_in(item));
      }
    }
  });
  input.is_owner_proven = spent.has_value();
  if (!spent) {
    input.owner = owner_of(unlocking, {witness.begin(), witness.end()});
  } else if (spent->size() <= Address::capacity) {
    input.owner = Address(*spent);
  }
  if (!input.source.empty()) transaction.inputs.push_back(input);
}

/// Reads the script, because that field is the same in every version of Bitcoin Core. The fields
/// `address` and `addresses` differ between versions.
void read_output(json::Object object, Transaction& transaction) {
  const std::uint64_t satoshis = satoshis_of(json::at(object, "value").raw_json_token());
  if (small_number(json::at(object, "n")) != transaction.outputs.size())
    throw unavailable("a transaction's outputs are out of order");
  transaction.add_output(satoshis, bytes_in(json::at(object, "scriptPubKey", "hex")));
}

Transaction read_transaction(json::Object object) {
  Transaction transaction;
  json::for_each_field(object, [&](auto key, json::Value value) {
    if (key == "txid") transaction.id = hash_of<TxHash>(value);
    if (key == "vin") {
      for (json::Object input : value.get_array()) {
        read_input(input, transaction);
      }
    }
    if (key == "vout") {
      for (json::Object output : value.get_array()) {
        read_output(output, transaction);
      }
    }
  });
  if (transaction.id.empty() || transaction.outputs.empty())
    throw unavailable("a transaction lacks its id or its outputs");
  return transaction;
}

BlockContents read_decoded_block(json::Object block, const Header& header) {
  BlockContents contents;
  BlockHash hash;
  std::optional<std::uint32_t> stated;
  std::uint32_t count = 0;
  json::for_each_field(block, [&](auto key, json::Value value) {
    if (key == "hash") hash = hash_of<BlockHash>(value);
    if (key == "nTx") stated = small_number(value);
    if (key != "tx") return;
    constexpr std::uint32_t most_transactions = 20'000;
    const std::size_t expected = std::size_t{2} * std::min(stated.value_or(0), most_transactions);
    contents.transfers.reserve(expected);
    contents.spends.reserve(expected);
    for (json::Object transaction : value.get_array()) {
      read_transaction(transaction).add_to(contents, header);
      ++count;
    }
  });
  if (hash != header.id.hash || count == 0 || stated.value_or(count) != count)
    throw unavailable("the content of block {} is not whole", header.id.height.value);
  return contents;
}

}  // namespace

std::uint64_t satoshis_of(std::string_view number) {
  number = trim(number);
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  std::string_view power = mark == number.size() ? "0" : number.substr(mark + 1);
  if (power.starts_with('+')) power.remove_prefix(1);
  const int decimals = 8 + parse_integer<std::int8_t>(power).value_or(-100);
  try {
    if (decimals >= 0 && mark < 40) {
      const auto satoshis =
          parse_integer<std::uint64_t>(Amount::parse(number.substr(0, mark), decimals).to_string());
      if (satoshis) return *satoshis;
    }
  } catch (const InputError&) {
    // The provider sent the bad number, so a ProviderError is thrown below in place of InputError.
  }
  throw unavailable(R"(a reply has "{}" in place of an amount)", excerpt(number));
}

BlockHash decode_tip(Reply reply) {
  return decode_result(reply, "getblockchaininfo", [](json::Value result) {
    json::Object info = result.get_object();
    const auto tip = hash_of<BlockHash>(json::at(info, "bestblockhash"));
    if (json::at(info, "initialblockdownload").get_bool().value())
      throw unavailable("the node is still syncing");
    return tip;
  });
}

BlockHash decode_block_hash(Reply reply) {
  return decode_result(reply, "getblockhash", hash_of<BlockHash>);
}

Header decode_header(Reply reply) {
  return decode_result(reply, "getblockheader", [](json::Value result) {
    json::Object fields = result.get_object();
    Header header;
    header.id.hash = hash_of<BlockHash>(json::at(fields, "hash"));
    header.id.height = {small_number(json::at(fields, "height"))};
    header.time = time_of(json::at(fields, "time"));
    header.max_time_drift = header.time - time_of(json::at(fields, "mediantime"));
    if (header.id.height.value > 0)
      header.parent = hash_of<BlockHash>(json::at(fields, "previousblockhash"));
    return header;
  });
}

BlockContents decode_block(Reply reply, const Header& header) {
  return decode_result(reply, "getblock", [&](json::Value result) {
    const bool is_raw = result.type() == simdjson::ondemand::json_type::string;
    return is_raw ? read_raw_block(bytes_in(result), header)
                  : read_decoded_block(result.get_object(), header);
  });
}

std::vector<TxHash> decode_mempool(Reply reply) {
  return decode_result(reply, "getrawmempool", [](json::Value result) {
    std::vector<TxHash> hashes;
    for (json::Value hash : result.get_array()) {
      hashes.push_back(hash_of<TxHash>(hash));
    }
    return hashes;
  });
}

std::optional<Transaction> decode_transaction(Reply reply) {
  return decode_if_found(reply, "getrawtransaction", [](json::Value result) {
    return std::optional(read_transaction(result.get_object()));
  });
}

std::optional<Time> decode_entry_time(Reply reply) {
  return decode_if_found(reply, "getmempoolentry", [](json::Value entry) {
    return std::optional(time_of(json::at(entry, "time")));
  });
}

std::optional<BlockHash> decode_containing_block(Reply reply) {
  return decode_if_found(reply, "getrawtransaction", [](json::Value transaction) {
    std::optional<BlockHash> block;
    json::for_each_field(transaction.get_object(), [&](auto key, json::Value value) {
      if (key == "blockhash") block = hash_of<BlockHash>(value);
    });
    return block;
  });
}

std::optional<std::int64_t> decode_fee_rate(Reply reply) {
  return decode_result(reply, "estimatesmartfee", [](json::Value estimate) {
    // The limit keeps the arithmetic on fees from overflowing.
    constexpr std::uint64_t max_rate = 1'000'000;
    std::optional<std::int64_t> rate;
    json::for_each_field(estimate.get_object(), [&](auto key, json::Value value) {
      if (key == "feerate")
        rate = (std::min(satoshis_of(value.raw_json_token()), 1000 * max_rate) + 999) / 1000;
    });
    return rate;
  });
}

bool decode_is_unspent(Reply reply) {
  // A reply with an error has a null result too.
  try {
    return decode_result(reply, "gettxout", [](json::Value /*output*/) { return true; });
  } catch (const jsonrpc::NodeError&) {
    throw;
  } catch (const ProviderError&) {
    if (reply.status != 200 || !jsonrpc::has_null_result(reply, "gettxout")) throw;
  }
  return false;
}

std::string decode_raw_transaction(Reply reply) {
  return decode_result(reply, "getrawtransaction", bytes_in);
}

std::string decode_broadcast(Reply reply) {
  try {
    decode_result(reply, "sendrawtransaction", hash_of<TxHash>);
  } catch (const jsonrpc::NodeError& error) {
    // The inputs of a mined transaction are missing too, and only blocks can tell the cases apart.
    if (!contains_any(lower_case(error.what()), {"already", "missing"})) return error.what();
  }
  return "";
}

std::vector<Balance> decode_unspent(Reply reply, const std::vector<Holding>& holdings) {
  return decode_result(reply, "scantxoutset", [&](json::Value result) {
    json::Object scan = result.get_object();
    if (!json::at(scan, "success").get_bool().value())
      throw unavailable("scantxoutset was aborted");
    const BlockHeight height{small_number(json::at(scan, "height"))};
    std::map<std::string, Amount, std::less<>> sums;
    for (json::Object output : json::at(scan, "unspents").get_array()) {
      Amount& sum = sums[bytes_in(json::at(output, "scriptPubKey"))];
      sum = sum + Amount(satoshis_of(json::at(output, "amount").raw_json_token()));
    }
    std::vector<Balance> balances;
    balances.reserve(holdings.size());
    for (const Holding& holding : holdings) {
      balances.push_back({sums[std::string(holding.address.bytes())], height, height});
    }
    return balances;
  });
}

}  // namespace depositd::bitcoin
