#include "chains/evm/family.hpp"

#include <algorithm>
#include <cctype>

#include "chains/evm/reader.hpp"
#include "chains/evm/readers.hpp"
#include "chains/evm/sender.hpp"
#include "chains/evm/transaction.hpp"
#include "chains/token.hpp"
#include "codec/hash.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::evm {
namespace {

class EvmFamily final : public Family {
public:
  std::string_view name() const override { return "evm"; }

  Traits traits() const override {
    return {.native_decimals = 18,
            .identity_key = "chain_id",
            .account_path = AccountPath{.coin = 60},

            .price_decimals = 9,
            .has_contract_logs = true,
            .head_subscription =
                R"({"jsonrpc":"2.0","id":1,"method":"eth_subscribe","params":["newHeads"]})"};
  }

  std::string parse_identity(std::string_view text) const override {
    const auto id = parse_integer(text);
    if (!id || *id <= 0) throw InputError(R"("{}" is not a positive number)", excerpt(text));
    return std::to_string(*id);
  }

  Address parse_address(std::string_view text) const override {
    const auto bytes = lower_case(text).starts_with("0x") ? from_hex(text.substr(2)) : std::nullopt;
    if (!bytes || bytes->size() != token::address_size) {
      throw InputError(R"("{}" is not an EVM address: 0x and 40 hex digits)", excerpt(text));
    }
    const Address address(*bytes);
    const std::string_view digits = text.substr(2);
    const bool is_mixed = digits.find_first_of("abcdef") != std::string_view::npos &&
                          digits.find_first_of("ABCDEF") != std::string_view::npos;
    if (is_mixed && format_address(address).substr(2) != digits) {
      throw InputError(R"("{}" fails its checksum, so it is probably mistyped)", text);
    }
    return address;
  }

  /// Writes the address with the mixed-case checksum of EIP-55.
  std::string format_address(const Address& address) const override {
    std::string digits = to_hex(address.bytes());
    const std::string mask = to_hex(keccak256(digits));
    for (std::size_t i = 0; i < digits.size(); ++i) {
      // This code avoids branches, because the CPU could not predict them.
      const int is_upper = static_cast<int>(mask[i] >= '8') & static_cast<int>(digits[i] >= 'a');
      digits[i] = static_cast<char>(digits[i] - is_upper * ('a' - 'A'));
    }
    return "0x" + digits;
  }

  AddressMaker address_maker(std::string_view /*version*/, std::string_view script) const override {
    return token::address_maker(script);
  }

  Address address_of_key(std::string_view public_key) const override {
    return token::address_of_key(public_key);
  }

  TxHash parse_tx_hash(std::string_view text) const override { return token::parse_tx_hash(text); }
  std::string format_hash(std::string_view bytes) const override { return "0x" + to_hex(bytes); }

  std::optional<Duration> throttling(const Reply& reply) const override {
    return jsonrpc::throttling(reply);
  }

  std::unique_ptr<BlockReader> open_block_reader(const Network& network, Rpc& rpc) const override {
    return std::make_unique<EvmReader>(network, rpc);
  }

  std::unique_ptr<BalanceReader> open_balance_reader(const Network& network,
                                                     Rpc& rpc) const override {
    return make_balance_reader(network, rpc);
  }

  std::unique_ptr<TransactionInspector> open_inspector(const Network& network,
                                                       Rpc& rpc) const override {
    return make_inspector(network, rpc);
  }

  std::unique_ptr<EvidenceReader> open_evidence_reader(const Network& network,
                                                       Rpc& rpc) const override {
    return make_evidence_reader(network, rpc);
  }

  std::unique_ptr<Sender> open_sender(const Network& network, const FeeRules& rules,
                                      Rpc& rpc) const override {
    return make_sender(network, rules, rpc);
  }

  RawTx sign(const Network& network, TxDraft& draft, const SigningKeys& keys) const override {
    Leg& leg = draft.legs.at(0);
    sign_transaction(parse_integer(network.identity).value(), leg, leg.contract,
                     keys.at(leg.from).sign);
    return {leg.tx_hash, leg.signed_bytes};
  }
};

}  // namespace

const Family& family() {
  static const EvmFamily instance;
  return instance;
}

}  // namespace depositd::evm
