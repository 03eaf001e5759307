#include "chains/solana/family.hpp"

#include <memory>

#include "chains/solana/message.hpp"
#include "chains/solana/reader.hpp"
#include "chains/solana/readers.hpp"
#include "chains/solana/sender.hpp"
#include "chains/solana/token_accounts.hpp"
#include "codec/base58.hpp"
#include "codec/text.hpp"

namespace depositd::solana {
namespace {

std::string parse_sized(std::string_view text, std::size_t size, std::string_view what) {
  std::string bytes = from_base58(text).value_or("");
  if (bytes.size() != size)
    throw InputError(R"("{}" is not {}: {} bytes in base58)", excerpt(text, 100), what, size);
  return bytes;
}

class SolanaFamily final : public Family {
public:
  std::string_view name() const override { return "solana"; }

  Traits traits() const override {
    return {.native_decimals = 9,
            .native_symbol = "SOL",
            .identity_key = "genesis",

            .curve = Curve::ed25519,
            .has_fee_payer = true,
            .price_decimals = 3,
            .finds_native_by_address = true};
  }

  std::vector<FamilyOption> options() const override {
    return {{"max_transaction_version", 1, 0, 255}};
  }

  std::string parse_identity(std::string_view text) const override {
    return to_base58(parse_sized(text, 32, "a genesis hash"));
  }

  Address parse_address(std::string_view text) const override {
    return Address(parse_sized(text, 32, "a Solana address"));
  }
  std::string format_address(const Address& address) const override {
    return to_base58(address.bytes());
  }

  AddressMaker address_maker(std::string_view /*version*/,
                             std::string_view /*script*/) const override {
    throw InputError("Solana has no xpub; import its addresses");
  }

  Address address_of_key(std::string_view public_key) const override { return Address(public_key); }

  TxHash parse_tx_hash(std::string_view text) const override {
    return TxHash(parse_sized(text, 64, "a Solana signature"));
  }
  std::string format_hash(std::string_view bytes) const override { return to_base58(bytes); }

  std::optional<Duration> throttling(const Reply& reply) const override {
    return jsonrpc::throttling(reply);
  }

  std::unique_ptr<BlockReader> open_block_reader(const Network& network, Rpc& rpc) const override {
    return std::make_unique<SolanaReader>(network, rpc);
  }

  std::unique_ptr<BalanceReader> open_balance_reader(const Network& network,
                                                     Rpc& rpc) const override {
    return make_balance_reader(network, rpc);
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
    return sign_transaction(draft, keys);
  }

  bool is_keyless(const Address& address) const override { return !is_on_curve(address.bytes()); }
};

}  // namespace

const Family& family() {
  static const SolanaFamily instance;
  return instance;
}

}  // namespace depositd::solana
