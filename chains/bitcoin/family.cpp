#include "chains/bitcoin/family.hpp"

#include <algorithm>
#include <memory>

#include "chains/bitcoin/drafts.hpp"
#include "chains/bitcoin/reader.hpp"
#include "chains/bitcoin/readers.hpp"
#include "chains/bitcoin/scripts.hpp"
#include "chains/bitcoin/sender.hpp"
#include "chains/bitcoin/signing.hpp"
#include "chains/token.hpp"
#include "codec/base58.hpp"
#include "codec/text.hpp"

namespace depositd::bitcoin {
namespace {

struct Prefixes {
  std::string_view family;
  std::string_view bech32;
  char key_hash = 0;
  char script_hash = 0;
};

/// The version bytes of an extended public key and their meaning, as SLIP-132 defines them.
struct KeyVersion {
  std::string_view hex;
  bool is_for_tests = false;
  std::string_view script;
};

constexpr auto key_versions = std::to_array<KeyVersion>({
    {"0488b21e", false, ""},
    {"049d7cb2", false, "p2sh-p2wpkh"},
    {"04b24746", false, "p2wpkh"},
    {"043587cf", true, ""},
    {"044a5262", true, "p2sh-p2wpkh"},
    {"045f1cf6", true, "p2wpkh"},
});

class BitcoinFamily final : public Family {
public:
  explicit BitcoinFamily(const Prefixes& prefixes) : prefixes_(prefixes) {}

  std::string_view name() const override { return prefixes_.family; }
  std::string_view kind() const override { return "bitcoin"; }

  const Family& for_network(std::string_view network) const override {
    static const BitcoinFamily testnet({"bitcoin-testnet", "tb", '\x6f', '\xc4'});
    static const BitcoinFamily regtest({"bitcoin-regtest", "bcrt", '\x6f', '\xc4'});
    if (network == "mainnet") return family();
    if (network == "testnet" || network == "testnet4" || network == "signet") return testnet;
    if (network == "regtest") return regtest;
    throw InputError("must be mainnet, testnet, signet or regtest");
  }

  Traits traits() const override {
    return {.native_decimals = 8,
            .native_symbol = "BTC",
            .identity_key = "genesis",
            .has_tokens = false,
            .account_path = AccountPath{84, this == &family() ? 0U : 1U, "p2wpkh"},
            .has_mempool = true,
            .has_outputs = true};
  }

  std::vector<FamilyOption> options() const override { return {{"final_after", 6, 1, 1000}}; }

  std::string parse_identity(std::string_view text) const override {
    Word hash;
    if (!word_from_hex(text, hash))
      throw InputError(R"("{}" is not the hash of block 0: 64 hex digits)", excerpt(text));
    return lower_case(text);
  }

  Address parse_address(std::string_view text) const override {
    if (const auto witness = from_bech32(prefixes_.bech32, text)) {
      // Other witness versions and sizes are refused. They have no meaning yet, so anyone can spend
      // from them.
      if (witness->version == 0 || (witness->version == 1 && witness->program.size() == 32))
        return pay_to_witness(*witness);
    }
    const std::string bytes = from_base58check(text).value_or("");
    if (bytes.size() == 21 && bytes[0] == prefixes_.key_hash)
      return pay_to_key_hash(bytes.substr(1));
    if (bytes.size() == 21 && bytes[0] == prefixes_.script_hash)
      return pay_to_script_hash(bytes.substr(1));
    throw InputError(
        R"("{}" is not a {} address, such as {}1q…; it is for another network, or is mistyped)",
        excerpt(text), name(), prefixes_.bech32);
  }

  std::string format_address(const Address& script) const override {
    if (const auto witness = witness_in(script)) return to_bech32(prefixes_.bech32, *witness);
    if (const auto hash = key_hash_in(script))
      return to_base58check(prefixes_.key_hash + std::string(*hash));
    if (const auto hash = script_hash_in(script))
      return to_base58check(prefixes_.script_hash + std::string(*hash));
    return to_hex(script.bytes());
  }

  AddressMaker address_maker(std::string_view version, std::string_view script) const override {
    const std::string hex = to_hex(version);
    const auto* const known = std::ranges::find(key_versions, hex, &KeyVersion::hex);
    if (known == key_versions.end())
      throw InputError(
          "must be an xpub, ypub or zpub, or a testnet's; a multisig key has no addresses of its "
          "own");
    if (known->is_for_tests && this == &family())
      throw InputError("is a testnet's key, and the chain is mainnet");
    if (!known->script.empty() && !script.empty() && script != known->script)
      throw InputError("is a key for {}, but script is {}", known->script, excerpt(script));

    if (script.empty()) script = known->script;
    if (script == "p2pkh") return p2pkh_of;
    if (script == "p2sh-p2wpkh") return p2sh_p2wpkh_of;
    if (script == "p2wpkh") return p2wpkh_of;
    if (script == "p2tr") return p2tr_of;
    throw InputError(
        R"(does not say which addresses your wallet shows; set script to "p2pkh" (1…), "p2sh-p2wpkh" (3…), "p2wpkh" (bc1q…) or "p2tr" (bc1p…))");
  }

  Address address_of_key(std::string_view public_key) const override {
    return p2wpkh_of(public_key);
  }

  TxHash parse_tx_hash(std::string_view text) const override { return token::parse_tx_hash(text); }
  std::string format_hash(std::string_view bytes) const override { return to_hex(bytes); }

  std::optional<Duration> throttling(const Reply& reply) const override {
    return jsonrpc::throttling(reply);
  }

  std::unique_ptr<BlockReader> open_block_reader(const Network& network, Rpc& rpc) const override {
    return std::make_unique<BitcoinReader>(network, rpc);
  }

  std::unique_ptr<BalanceReader> open_balance_reader(const Network& /*network*/,
                                                     Rpc& rpc) const override {
    return make_balance_reader(rpc);
  }

  std::unique_ptr<TransactionInspector> open_inspector(const Network& /*network*/,
                                                       Rpc& rpc) const override {
    return make_inspector(rpc);
  }

  std::unique_ptr<MempoolReader> open_mempool_reader(Rpc& rpc) const override {
    return make_mempool_reader(rpc);
  }

  std::unique_ptr<Sender> open_sender(const Network& network, const FeeRules& rules,
                                      Rpc& rpc) const override {
    return make_sender(network, rules, rpc);
  }

  RawTx sign(const Network& /*network*/, TxDraft& draft, const SigningKeys& keys) const override {
    return sign_transaction(draft, keys);
  }

  TxOutline outline(std::string_view signed_bytes) const override {
    const Transaction transaction = read_raw_transaction(signed_bytes);
    TxOutline outline;
    for (const Transaction::Input& input : transaction.inputs) {
      outline.inputs.push_back(out_point(input.source, input.output));
    }
    for (const Transaction::Output& output : transaction.outputs) {
      outline.recipients.push_back(output.script);
    }
    return outline;
  }

  Amount dust_limit(const Address& to) const override { return bitcoin::dust_limit(to); }

private:
  Prefixes prefixes_;
};

}  // namespace

const Family& family() {
  static const BitcoinFamily instance({"bitcoin", "bc", '\x00', '\x05'});
  return instance;
}

}  // namespace depositd::bitcoin
