#include "chains/solana/replies.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "chains/solana/fields.hpp"
#include "chains/solana/token_accounts.hpp"
#include "chains/solana/transactions.hpp"

namespace depositd::solana {
namespace {

Transfers read_transactions(json::Array entries, const Network& network) {
  Transfers transfers;
  TransactionReader reader(network);
  for (json::Object entry : entries) {
    json::for_each_field(entry,
                         [&](auto key, json::Value value) { reader.read_field(key, value); });
    reader.finish(transfers);
  }
  return transfers;
}

std::vector<std::string> read_signatures(json::Array list) {
  std::vector<std::string> signatures;
  for (json::Value signature : list) {
    signatures.emplace_back(json::raw_text(signature));
  }
  return signatures;
}

bool has_transfer_hook(json::Array extensions) {
  for (json::Object extension : extensions) {
    if (json::raw_text(json::at(extension, "extension")) == "transferHook")
      return !json::is_null(json::at(extension, "state", "programId"));
  }
  return false;
}

/// Reads the parsed `info` of a token account.
void read_token_state(json::Object info, AccountInfo& account) {
  json::for_each_field(info, [&](auto key, json::Value value) {
    if (key == "owner") account.token_owner = id_of<Address>(json::raw_text(value));
    if (key == "state") account.is_frozen = json::raw_text(value) == "frozen";
    if (key == "tokenAmount") account.tokens = Amount(units_of(value));
  });
}

AccountInfo read_account_info(json::Object fields) {
  AccountInfo account{.lamports = Amount(json::at(fields, "lamports").get_uint64().value())};
  const auto program = id_of<Address>(json::raw_text(json::at(fields, "owner")));
  json::Value data = json::at(fields, "data");
  if (data.type() == simdjson::ondemand::json_type::array) {
    account.is_wallet = program == programs().system && json::raw_text(data.at(0)).empty();
  } else if (program == programs().token || program == programs().token_2022) {
    read_token_state(json::at(data, "parsed").find_field("info").get_object(), account);
  }
  return account;
}

Header read_block(json::Object block, BlockHeight slot, const Network& network) {
  auto detail = std::make_shared<SolanaDetail>();
  detail->parent_slot = slot;
  Header header{.id = {slot}, .detail = detail};
  json::for_each_field(block, [&](auto key, json::Value value) {
    if (key == "blockhash") header.id.hash = id_of<BlockHash>(json::raw_text(value));
    if (key == "previousBlockhash") header.parent = id_of<BlockHash>(json::raw_text(value));
    if (key == "parentSlot") detail->parent_slot = {bounded_number(value)};
    if (key == "blockHeight" && !json::is_null(value)) detail->block_height = bounded_number(value);
    if (key == "blockTime" && !json::is_null(value))
      header.time = Time(std::chrono::seconds(bounded_number(value)));
    if (key == "transactions") detail->transfers = read_transactions(value.get_array(), network);
    if (key == "signatures") detail->signatures = read_signatures(value.get_array());
  });
  if (header.id.hash.empty() || header.parent.empty() || header.time == Time() ||
      detail->parent_slot >= slot)
    throw unavailable(
        "the block of slot {} lacks its hashes or its time, or belongs to another slot",
        slot.value);
  if (!detail->transfers) return header;
  for (Transfer& transfer : *detail->transfers) {
    transfer.block = header.id;
    transfer.block_time = header.time;
  }
  return header;
}

/// Calls `read` with the result's `value`, and returns the slot in the result's `context`.
template <class Read>
BlockHeight read_in_context(json::Value result, Read read) {
  json::Object object = result.get_object();
  const BlockHeight slot{bounded_number(json::at(object, "context", "slot"))};
  read(json::at(object, "value").value());
  return slot;
}

}  // namespace

const SolanaDetail& detail_of(const Header& header) {
  return dynamic_cast<const SolanaDetail&>(*header.detail);
}

std::optional<Header> decode_block(Reply reply, BlockHeight slot, const Network& network) {
  try {
    return decode_result(reply, "getBlock", [&](json::Value block) {
      return read_block(block.get_object(), slot, network);
    });
  } catch (const jsonrpc::NodeError& error) {
    if (error.code() == -32015)
      throw unavailable("{}; raise max_transaction_version", error.what());
    if (error.code() != -32004 && error.code() != -32007 && error.code() != -32009) throw;
  }
  return std::nullopt;
}

std::optional<MinedTransaction> decode_transaction(Reply reply, const Network& network) {
  constexpr std::string_view method = "getTransaction";
  if (jsonrpc::has_null_result(reply, method)) return std::nullopt;
  return decode_result(reply, method, [&](json::Value result) {
    MinedTransaction placed;
    TransactionReader reader(network);
    json::for_each_field(result.get_object(), [&](auto key, json::Value value) {
      if (key == "slot") placed.slot = {bounded_number(value)};
      reader.read_field(key, value);
    });
    placed.has_failed = reader.has_failed();
    reader.finish(placed.transfers);
    placed.cost = Amount(reader.cost());
    return placed;
  });
}

std::vector<SignatureInfo> decode_signatures(Reply reply) {
  return decode_result(reply, "getSignaturesForAddress", [](json::Value result) {
    std::vector<SignatureInfo> signatures;
    for (json::Object entry : result.get_array()) {
      SignatureInfo& signature_info = signatures.emplace_back();
      signature_info.failed = !json::is_null(json::at(entry, "err"));
      signature_info.signature = signature_of(json::raw_text(json::at(entry, "signature")));
      signature_info.slot = {bounded_number(json::at(entry, "slot"))};
    }
    return signatures;
  });
}

std::string decode_genesis(Reply reply) {
  return decode_result(reply, "getGenesisHash",
                       [](json::Value hash) { return std::string(json::raw_text(hash)); });
}

BlockHeight decode_slot(Reply reply) {
  return {decode_result(reply, "getSlot", bounded_number)};
}

std::optional<BlockHeight> decode_first_slot(Reply reply) {
  return decode_result(reply, "getBlocksWithLimit",
                       [](json::Value slots) -> std::optional<BlockHeight> {
                         for (json::Value slot : slots.get_array()) {
                           return BlockHeight{bounded_number(slot)};
                         }
                         return std::nullopt;
                       });
}

std::int64_t decode_slot_count(Reply reply) {
  return decode_result(reply, "getBlocks", [](json::Value slots) {
    std::int64_t count = 0;
    for (json::Value slot : slots.get_array()) {
      bounded_number(slot);
      ++count;
    }
    return count;
  });
}

std::optional<Mint> decode_mint(Reply reply) {
  return decode_result(reply, "getAccountInfo", [](json::Value result) {
    std::optional<Mint> mint;
    read_in_context(result, [&](json::Value value) {
      if (json::is_null(value)) return;
      json::Object account = value.get_object();
      std::int64_t decimals = 0;
      if (json::at(account, "data", "parsed", "info", "decimals").get(decimals) !=
          simdjson::SUCCESS)
        return;
      mint = {id_of<Address>(json::raw_text(json::at(account, "owner"))), decimals};
      json::Array extensions;
      if (json::at(account, "data", "parsed", "info", "extensions").get(extensions) ==
          simdjson::SUCCESS)
        mint->has_transfer_hook = has_transfer_hook(extensions);
    });
    return mint;
  });
}

Balance decode_lamports(Reply reply) {
  return decode_result(reply, "getBalance", [](json::Value result) {
    Amount amount;
    const BlockHeight slot = read_in_context(
        result, [&](json::Value value) { amount = Amount(value.get_uint64().value()); });
    return Balance{amount, slot, slot};
  });
}

TokenAccounts decode_token_accounts(Reply reply) {
  return decode_result(reply, "getTokenAccountsByOwner", [](json::Value result) {
    TokenAccounts accounts;
    Balance& balance = accounts.balance;
    std::multimap<Amount, Address, std::greater<>> by_balance;
    balance.low = balance.high = read_in_context(result, [&](json::Value list) {
      for (json::Object entry : list.get_array()) {
        AccountInfo account;
        read_token_state(json::at(entry, "account", "data", "parsed", "info").get_object(),
                         account);
        const auto address = id_of<Address>(json::raw_text(json::at(entry, "pubkey")));
        balance.amount = balance.amount + account.tokens;
        by_balance.emplace(account.tokens, address);
        if (account.is_frozen || account.tokens <= accounts.movable) continue;
        accounts.richest = address;
        accounts.movable = account.tokens;
      }
    });
    accounts.addresses.append_range(by_balance | std::views::values);
    return accounts;
  });
}

std::vector<std::optional<AccountInfo>> decode_accounts(Reply reply, std::size_t count) {
  return decode_result(reply, "getMultipleAccounts", [&](json::Value result) {
    std::vector<std::optional<AccountInfo>> accounts;
    read_in_context(result, [&](json::Value list) {
      for (json::Value entry : list.get_array()) {
        accounts.push_back(json::is_null(entry)
                               ? std::nullopt
                               : std::optional(read_account_info(entry.get_object())));
      }
    });
    if (accounts.size() != count)
      throw unavailable("getMultipleAccounts gave {} of {} accounts", accounts.size(), count);
    return accounts;
  });
}

Amount decode_rent(Reply reply) {
  return Amount(decode_result(reply, "getMinimumBalanceForRentExemption", bounded_number));
}

std::int64_t decode_priority_fee(Reply reply) {
  return decode_result(
      reply, "getRecentPrioritizationFees", [](json::Value result) -> std::int64_t {
        std::vector<std::int64_t> micro_lamports;
        for (json::Object entry : result.get_array()) {
          micro_lamports.push_back(bounded_number(json::at(entry, "prioritizationFee")));
        }
        std::ranges::sort(micro_lamports);
        return micro_lamports.empty() ? 0
                                      : (micro_lamports[micro_lamports.size() / 2] + 999) / 1000;
      });
}

std::string decode_broadcast(Reply reply) {
  try {
    decode_result(reply, "sendTransaction",
                  [](json::Value signature) { return signature_of(json::raw_text(signature)); });
  } catch (const jsonrpc::NodeError& error) {
    // A node forgets the blockhash of a transaction that has landed, as of one that has expired.
    if (!contains_any(lower_case(error.what()), {"already", "blockhash not found"}))
      return error.what();
  }
  return "";
}

}  // namespace depositd::solana
