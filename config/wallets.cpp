#include "config/wallets.hpp"

#include <format>
#include <set>

#include "codec/base58.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "config/assets.hpp"
#include "config/setting.hpp"
#include "keys/descriptor.hpp"

namespace depositd {
namespace {

constexpr int account_depth = 3;

bool has_scripts(const Family& family) {
  return !family.traits().account_path->script.empty();
}

/// A segwit wallet that Electrum makes has its key at m/0', and shows it as a zpub or a vpub.
bool is_electrum_key(std::string_view text, const Xpub& key) {
  constexpr std::size_t child_number_at = 9;
  return (text.starts_with("zpub") || text.starts_with("vpub")) && key.depth() == 1 &&
         from_base58check(text).value().substr(child_number_at, 4) ==
             big_endian(Xpub::index_limit, 4);
}

/// Accepts an output descriptor or an account's key. For an account's key, the addresses are at
/// /0/i.
Descriptor read_wallet_key(std::string_view text, const Family& family) {
  if (text.contains('(')) {
    if (!has_scripts(family)) throw InputError("must be an xpub; a descriptor is only for Bitcoin");
    return Descriptor::parse(text);
  }
  const Xpub account = Xpub::parse(text);
  if (account.depth() != account_depth &&
      !(has_scripts(family) && is_electrum_key(text, account))) {
    const AccountPath path = family.traits().account_path.value();
    throw InputError(
        "must be an account's key, such as m/{}'/{}'/0'. This one is at depth {}, not 3, so its "
        "addresses might not show in your wallet{}",
        path.purpose, path.coin, account.depth(),
        has_scripts(family) ? ". If your wallet does use this key, give its output descriptor"
                            : "");
  }
  return {account, account.child(0)};
}

WalletConfig wallet_of(const Family& family, const Descriptor& descriptor, AddressMaker maker) {
  const auto derive = [key = descriptor.receiving, make = std::move(maker)](std::uint32_t index) {
    return make(key.child(index).uncompressed_key());
  };
  return {&family, descriptor.receiving.fingerprint(), derive(0), derive, descriptor};
}

/// A wallet that has no xpub is known by its first address.
WalletConfig wallet_of(const Family& family, const Address& first_address) {
  return {&family, sha256(first_address.bytes()), first_address};
}

WalletConfig read_xpub_wallet(const Setting& table, const Family& family) {
  const Descriptor wallet =
      table["xpub"].parse([&](std::string_view text) { return read_wallet_key(text, family); });
  const std::string script =
      table["script"] ? lower_case(table["script"].text()) : std::string(wallet.script);
  if (!wallet.script.empty() && script != wallet.script)
    table["script"].fail(std::format("differs from the descriptor's, which is {}", wallet.script));
  AddressMaker maker = table["xpub"].with_context(
      [&] { return family.address_maker(wallet.key.version(), script); });
  return wallet_of(family, wallet, std::move(maker));
}

WalletConfig read_wallet(const Setting& table, const Family& family) {
  const bool has_xpub = family.traits().account_path.has_value();
  if (!has_xpub && table["xpub"])
    table.fail("this family has no xpub; import its addresses, or use a keystore");
  has_xpub ? table.allow_only({"xpub", "first_index", "script"})
           : table.allow_only({"first_address", "first_index"});
  WalletConfig wallet = has_xpub ? read_xpub_wallet(table, family)
                                 : wallet_of(family, read_address(table["first_address"], family));
  if (const Setting first = table["first_index"])
    wallet.first_index = static_cast<std::uint32_t>(first.integer(0, Xpub::index_limit - 1));
  return wallet;
}

/// One `[wallets.KIND]` table serves every configured family of that kind, such as Bitcoin's
/// mainnet and testnet.
void add_wallets(const Setting& table, Config& config) {
  const Family* const named =
      table.with_context([&] { return &find_family(lower_case(table.name())); });
  std::set<const Family*> served;
  for (const ChainConfig& chain : config.chains) {
    if (chain.family().kind() == named->name()) served.insert(&chain.family());
  }
  if (served.empty()) served.insert(named);
  for (const Family* family : served) {
    if (config.find_wallet(*family) != nullptr) table.fail("is set twice");
    config.wallets.push_back(read_wallet(table, *family));
  }
}

void reserve_treasuries(Config& config) {
  for (WalletConfig& wallet : config.wallets) {
    wallet.treasuries.clear();
    for (const ChainConfig& chain : config.chains) {
      if (chain.sweep && &chain.family() == wallet.family)
        wallet.treasuries.push_back(chain.sweep->treasury);
    }
  }
}

void adopt_account(Config& config, const ChainConfig& chain, const Keystore& keystore) {
  const WalletConfig own = keystore_wallet(chain.family(), keystore);
  const auto named = std::ranges::find(config.wallets, own.family, &WalletConfig::family);
  if (named == config.wallets.end()) return config.wallets.push_back(own);
  // The coins of another Bitcoin wallet can be swept with a PSBT.
  const bool may_differ =
      chain.family().traits().has_outputs && !(chain.sweep && chain.sweep->is_automatic);
  if (!may_differ && named->first_address != own.first_address)
    throw InputError("{} is not the keystore's, so its addresses could not be swept; remove it",
                     own.setting());
  if (!named->address_at) named->address_at = own.address_at;
}

void adopt_gas_wallet(ChainConfig& chain, const Address& gas_wallet) {
  chain.rules.own_senders.push_back(gas_wallet);
  if (!chain.sweep) return;
  if (!chain.sweep->gas_wallet.empty() && chain.sweep->gas_wallet != gas_wallet)
    throw InputError("chains.{}.sweep.gas_wallet is not the keystore's, which is {}", chain.name,
                     chain.family().format_address(gas_wallet));
  chain.sweep->gas_wallet = gas_wallet;
}

void adopt_hot_wallet(ChainConfig& chain, const Keystore& keystore) {
  PayoutRules& rules = chain.payouts.value();
  rules.gas_wallet = keystore.hot_wallet(chain.family());
  if (chain.family().traits().has_gas_wallet())
    rules.sweep_gas_wallet = keystore.gas_wallet(chain.family());
  if (!chain.sweep) return;
  chain.sweep->hot_wallet = rules.hot_wallet();
  for (const auto& [contract, limits] : rules.limits) {
    if (limits.keep) chain.sweep->keep[contract] = *limits.keep;
  }
}

}  // namespace

WalletConfig keystore_wallet(const Family& family, const Keystore& keystore) {
  const std::optional<AccountPath> path = family.traits().account_path;
  if (!path) {
    const AddressPrefetcher::Derive derive = keystore.address_deriver(family);
    WalletConfig wallet = wallet_of(family, derive(0));
    wallet.address_at = derive;
    return wallet;
  }
  const Xpub account = Xpub::parse(keystore.xpub(family));
  constexpr std::uint32_t hardened = Xpub::index_limit;
  return wallet_of(family,
                   {account,
                    account.child(0),
                    path->script,
                    keystore.master_fingerprint(),
                    {hardened + path->purpose, hardened + path->coin, hardened, 0}},
                   family.address_maker(account.version(), path->script));
}

void read_wallets(const Setting& tables, Config& config) {
  for (const Setting& table : tables.members()) {
    add_wallets(table, config);
  }
  reserve_treasuries(config);
}

void adopt_keystore(Config& config, const Keystore& keystore) {
  for (ChainConfig& chain : config.chains) {
    const Family& family = chain.family();
    adopt_account(config, chain, keystore);
    if (family.traits().has_gas_wallet()) adopt_gas_wallet(chain, keystore.gas_wallet(family));
    if (chain.payouts) adopt_hot_wallet(chain, keystore);
  }
  reserve_treasuries(config);
}

}  // namespace depositd
