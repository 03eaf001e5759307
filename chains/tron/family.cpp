#include "chains/tron/family.hpp"

#include "chains/token.hpp"
#include "chains/tron/reader.hpp"
#include "chains/tron/readers.hpp"
#include "chains/tron/sender.hpp"
#include "chains/tron/transaction.hpp"
#include "codec/base58.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::tron {
namespace {

constexpr char address_prefix = 0x41;

class TronFamily final : public Family {
public:
  std::string_view name() const override { return "tron"; }

  Traits traits() const override {
    return {.native_decimals = 6,
            .identity_key = "genesis",
            .account_path = AccountPath{.coin = 195},

            .has_contract_logs = true,
            .has_solidity_api = true};
  }

  std::string parse_identity(std::string_view text) const override {
    Word id;
    if (!word_from_hex(text, id)) {
      throw InputError(R"("{}" is not the blockID of block 0: 64 hex digits)", excerpt(text));
    }
    return lower_case(text);
  }

  /// An address in 0x form is refused, because it is most likely an EVM address in the wrong list.
  Address parse_address(std::string_view text) const override {
    const auto bytes = text.starts_with("41") ? from_hex(text) : from_base58check(text);
    if (bytes && bytes->size() == 1 + token::address_size && bytes->front() == address_prefix) {
      return Address(bytes->substr(1));
    }
    constexpr std::size_t usual_size = 34;
    if (text.starts_with('T') && text.size() == usual_size) {
      throw InputError(R"("{}" fails its checksum, so it is probably mistyped)", excerpt(text));
    }
    throw InputError(R"("{}" is not a TRON address: base58 from T, or hex from 41)", excerpt(text));
  }

  std::string format_address(const Address& address) const override {
    return to_base58check(address_prefix + std::string(address.bytes()));
  }

  AddressMaker address_maker(std::string_view /*version*/, std::string_view script) const override {
    return token::address_maker(script);
  }

  Address address_of_key(std::string_view public_key) const override {
    return token::address_of_key(public_key);
  }

  TxHash parse_tx_hash(std::string_view text) const override { return token::parse_tx_hash(text); }
  std::string format_hash(std::string_view bytes) const override { return to_hex(bytes); }

  /// TronGrid says, for example, "the query server is suspended for 30s".
  std::optional<Duration> throttling(const Reply& reply) const override {
    constexpr std::string_view lead = "suspended for ";
    std::string_view start = std::string_view(reply.body).substr(0, 512);
    // A stranger can put text in a result, such as a token's name, so only an error is searched.
    if (reply.status == 200 && !contains_any(start, {R"("Error":)", R"("error":)"})) start = {};
    if (const std::size_t at = start.find(lead); at != std::string_view::npos) {
      const std::string_view rest = start.substr(at + lead.size());
      const auto digits = rest.substr(0, rest.find_first_not_of("0123456789"));
      return std::chrono::seconds(parse_integer<std::uint16_t>(digits).value_or(0));
    }
    if (reply.status == 403 || reply.status == 429 || reply.status == 503 ||
        contains_any(start, {"lack of computing resources"})) {
      return Duration{};
    }
    return std::nullopt;
  }

  std::unique_ptr<BlockReader> open_block_reader(const Network& network, Rpc& rpc) const override {
    return std::make_unique<TronReader>(network, rpc);
  }

  std::unique_ptr<BalanceReader> open_balance_reader(const Network& /*network*/,
                                                     Rpc& rpc) const override {
    return make_balance_reader(rpc);
  }

  std::unique_ptr<TransactionInspector> open_inspector(const Network& network,
                                                       Rpc& rpc) const override {
    return make_inspector(network, rpc);
  }

  std::unique_ptr<Sender> open_sender(const Network& network, const FeeRules& rules,
                                      Rpc& rpc) const override {
    return make_sender(network, rules, rpc);
  }

  RawTx sign(const Network& /*network*/, TxDraft& draft, const SigningKeys& keys) const override {
    Leg& leg = draft.legs.at(0);
    sign_transaction(leg, leg.contract, keys.at(leg.from).sign);
    return {leg.tx_hash, leg.signed_bytes};
  }
};

}  // namespace

const Family& family() {
  static const TronFamily instance;
  return instance;
}

}  // namespace depositd::tron
