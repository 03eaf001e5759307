#include <algorithm>
#include <print>
#include <ranges>

#include "chains/bitcoin/drafts.hpp"
#include "chains/bitcoin/node.hpp"
#include "chains/bitcoin/psbt.hpp"
#include "chains/bitcoin/scripts.hpp"
#include "cli/blocking_rpc.hpp"
#include "cli/commands.hpp"
#include "cli/store_access.hpp"
#include "codec/hash.hpp"
#include "config/wallets.hpp"
#include "events/json.hpp"
#include "events/json_text.hpp"
#include "keys/credentials.hpp"
#include "net/client.hpp"
#include "store/addresses/addresses.hpp"
#include "store/addresses/derivation.hpp"
#include "store/outgoing/coins.hpp"

namespace depositd::cli {
namespace {

/// The spare coins at the wallet's addresses, and the derivation index of each address.
struct WalletCoins {
  Coins coins;
  std::map<Address, std::uint32_t> indexes;
};

WalletCoins load_wallet_coins(const Config& config, const ChainConfig& chain,
                              const SweepOptions& options) {
  const Amount* const configured = chain.sweep.value().min_amount({});
  Amount min_amount = configured == nullptr || options.address ? Amount() : *configured;
  if (options.min_amount)
    min_amount = Amount::parse(*options.min_amount, chain.sweep->coin_decimals);
  const auto only = options.address.transform(
      [&](const std::string& text) { return chain.family().parse_address(text); });

  const StoreAccess access(config);
  return store::Connection(access.url()).transact([&](store::Transaction& transaction) {
    const auto named =
        store::find_addresses(transaction, chain.family().name(), {chain.sweep->treasury});
    if (!named.empty() && named.front().mode != AddressMode::hot_wallet)
      throw InputError(
          "sweep.to is one of the deposit addresses; use an address of another account");
    WalletCoins found{.indexes =
                          store::load_funded_indexes(transaction, chain.network.key(), min_amount)};
    std::erase_if(found.indexes, [&](const auto& entry) { return only && entry.first != only; });
    if (only && found.indexes.empty())
      throw InputError(
          "--address is not a deposit address of the wallet that holds enough to sweep");
    found.coins = store::load_spare_coins(transaction, chain.network.key(),
                                          {std::from_range, found.indexes | std::views::keys},
                                          std::numeric_limits<std::int64_t>::max());
    return found;
  });
}

/// Returns the coins for one transaction. A coin is left out if the node knows it to be spent, as
/// by an earlier PSBT, or if it belongs to an earlier wallet. `left` gets the number of coins that
/// were not looked at.
Coins choose_coins(Rpc& rpc, const WalletConfig& wallet, const WalletCoins& found,
                   std::int64_t rate, std::size_t& left) {
  const std::size_t most =
      bitcoin::max_sweep_input_size / bitcoin::input_size(wallet.first_address);
  std::span<const Coin> rest = found.coins;
  Coins chosen;
  while (!rest.empty() && chosen.size() < most) {
    Coins next{std::from_range, rest | std::views::take(most - chosen.size())};
    rest = rest.subspan(next.size());
    std::erase_if(next, [&](const Coin& coin) {
      return !bitcoin::is_worth_spending(coin, rate) ||
             wallet.address_at(found.indexes.at(coin.owner)) != coin.owner;
    });
    chosen.append_range(bitcoin::keep_unspent(rpc, std::move(next)).get());
  }
  left = rest.size();
  return chosen;
}

bitcoin::KeyOrigin origin_of(const Descriptor& descriptor, std::uint32_t index) {
  bitcoin::KeyOrigin origin{descriptor.receiving.child(index).uncompressed_key(),
                            descriptor.master_fingerprint, descriptor.path};
  if (origin.fingerprint.empty())
    origin.fingerprint =
        hash160(bitcoin::compressed(descriptor.key.uncompressed_key())).substr(0, 4);
  origin.path.push_back(index);
  return origin;
}

void print_summary(const TxDraft& draft, const ChainConfig& chain, std::size_t left, bool as_json) {
  const SweepRules& rules = chain.sweep.value();
  Amount amount;
  Amount fee;
  for (const Leg& leg : draft.legs) {
    amount = amount + leg.amount;
    fee = fee + leg.parameters.max_fee();
  }
  const std::string treasury = chain.family().format_address(rules.treasury);
  const std::int64_t rate = draft.legs[0].parameters.price;
  if (as_json) {
    return std::println("{}", write_json(Fields()
                                             .add("inputs", std::ssize(draft.coins))
                                             .add("to_address", treasury)
                                             .add("amount", amount.to_string(rules.coin_decimals))
                                             .add("fee", fee.to_string(rules.coin_decimals))
                                             .add("fee_rate", rate)
                                             .add("outputs_left", static_cast<std::int64_t>(left))
                                             .take()));
  }
  std::println("The PSBT spends {} coins, and pays {} to {}. Its fee is {}, at {} sat/vB.",
               draft.coins.size(), rules.in_coin(amount), treasury, rules.in_coin(fee), rate);
  if (left > 0)
    std::println(
        "Up to {} more coins did not fit. Broadcast this transaction, and run the command again.",
        left);
}

}  // namespace

int sweep_to_psbt(const ClientOptions& client, const SweepOptions& options) {
  Config config = Config::load(client.config_file);
  const ChainConfig& chain = config.chain(options.chain);
  if (!chain.family().traits().has_outputs) throw InputError("--psbt is only for Bitcoin");
  if (!chain.sweep)
    throw InputError("set chains.{}.sweep.to to the address that the PSBT should pay", chain.name);
  if (options.asset) chain.asset(*options.asset);
  if (exists(options.psbt_file))
    throw InputError("{} is there already, and is left as it is", options.psbt_file.string());
  if (config.find_wallet(chain.family()) == nullptr && config.keystore) {
    const SecretBox secrets = Credentials::existing_master_keys(config.data_dir);
    adopt_keystore(config, Keystore::load(*config.keystore, secrets));
  }
  const WalletConfig* const wallet = config.find_wallet(chain.family());
  if (wallet == nullptr) throw InputError("a PSBT needs {}", wallet_setting(chain.family()));
  const WalletCoins found = load_wallet_coins(config, chain, options);

  net::Client transport;
  BlockingRpc rpc(chain.providers.front(), transport);
  const std::int64_t rate =
      options.fee_rate
          ? *options.fee_rate
          : std::max<std::int64_t>(
                bitcoin::fetch_fee_rate(rpc).get().value_or(chain.sweep->fallback_price), 1);
  if (rate > chain.sweep->max_price)
    throw InputError("the fee rate is {}, and sweep.max_fee_rate is {}", rate,
                     chain.sweep->max_price);
  std::size_t left = 0;
  std::vector<TxDraft> drafts = bitcoin::draft_sweeps(choose_coins(rpc, *wallet, found, rate, left),
                                                      rate, {chain.sweep->treasury});
  if (drafts.empty())
    throw InputError("no final coin of the wallet is worth sweeping at {} sat/vB", rate);
  TxDraft& draft = drafts.front();
  bitcoin::fetch_sources(rpc, draft.coins).get();

  const Descriptor& descriptor = wallet->descriptor.value();
  std::map<Address, bitcoin::KeyOrigin> origins;
  for (const Leg& leg : draft.legs) {
    origins.emplace(leg.from, origin_of(descriptor, found.indexes.at(leg.from)));
  }
  os::create_private_file(options.psbt_file, bitcoin::encode_psbt(draft, origins));
  print_summary(draft, chain, left, client.as_json);
  if (descriptor.master_fingerprint.empty())
    std::println(
        stderr,
        "The paths in the PSBT start at the xpub. A hardware wallet needs the whole path, so set "
        "{} to a descriptor with the key's origin, such as wpkh([73c5da0a/84h/0h/0h]xpub…/0/*).",
        wallet->setting());
  return 0;
}

}  // namespace depositd::cli
