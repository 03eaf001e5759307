#include <format>
#include <print>

#include <termios.h>
#include <unistd.h>

#include "chains/token.hpp"
#include "cli/wallet_paths.hpp"
#include "config/wallets.hpp"
#include "events/json.hpp"
#include "keys/credentials.hpp"
#include "keys/key_list.hpp"
#include "keys/keystore.hpp"
#include "keys/phrase.hpp"
#include "os/environment.hpp"

namespace depositd::cli {
namespace {

constexpr std::size_t max_key_list_bytes = std::size_t{512} << 20U;

/// On a terminal, prompts for the phrase and hides what is typed.
Secret ask_for_phrase() {
  termios shown{};
  if (tcgetattr(STDIN_FILENO, &shown) != 0) return Secret::read(STDIN_FILENO, 4096);
  termios hidden = shown;
  hidden.c_lflag &= ~static_cast<tcflag_t>(ECHO);
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &hidden);
  std::print(stderr, "The phrase, on one line (it is not shown): ");
  Secret text = Secret::read(STDIN_FILENO, 4096, /*one_line=*/true);
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &shown);
  std::println(stderr, "");
  return text;
}

void refuse_if_there(const os::Path& file) {
  if (exists(file)) throw InputError("{} is there already, and is left as it is", file.string());
}

/// The addresses that an operator needs to know. A family without a gas wallet has empty text
/// there.
struct WalletAddresses {
  std::string first;
  std::string gas_wallet;
  std::string hot_wallet;

  static WalletAddresses of(const Keystore& keystore, const Family& family) {
    return {
        family.format_address(keystore_wallet(family, keystore).first_address),
        family.traits().has_gas_wallet() ? family.format_address(keystore.gas_wallet(family)) : "",
        family.format_address(keystore.hot_wallet(family))};
  }
};

/// Returns one family of each kind. A Bitcoin test network has keys of its own, so it takes the
/// place of mainnet if the config has such a chain.
std::vector<const Family*> shown_families(const WalletPaths& place) {
  std::vector<const Family*> shown;
  for (const Family* family : families()) {
    if (family->name() != family->kind()) continue;
    shown.push_back(family);
    if (!place.config) continue;
    for (const ChainConfig& chain : place.config->chains) {
      if (chain.family().kind() == family->kind()) shown.back() = &chain.family();
    }
  }
  return shown;
}

void write_keystore(const WalletPaths& place, const Secret& phrase) {
  const SecretBox secrets = Credentials::load_master_keys(place.data_dir);
  const Keystore keystore(phrase, secrets);
  os::create_private_file(place.file(), keystore.serialize());

  const bool is_from_file = !os::environment_variable("DEPOSITD_MASTER_KEY");
  std::println(stderr, "Wrote {}, under the master key in {}.", place.file().string(),
               is_from_file ? (place.data_dir / "master.key").string() : "DEPOSITD_MASTER_KEY");
  for (const Family* family : shown_families(place)) {
    const auto [first, gas_wallet, hot_wallet] = WalletAddresses::of(keystore, *family);
    std::println(stderr, "{}: the first address is {}{}", family->name(), first,
                 gas_wallet.empty() ? "" : ", and the gas wallet " + gas_wallet);
    std::println(stderr, "{}: the hot wallet for payouts is {}", family->name(), hot_wallet);
  }
}

}  // namespace

int create_wallet(const WalletOptions& options) {
  const WalletPaths place(options);
  refuse_if_there(place.file());
  const Secret phrase = new_phrase();
  write_keystore(place, phrase);

  std::print(stderr,
             "\nWrite this phrase down, and keep it offline. It is not shown again, and it "
             "controls all the money.\n\n");
  // Write directly to the descriptor, because the C library's buffer would keep a copy of the
  // phrase.
  Secret line = phrase;
  line.append("\n");
  if (write(STDOUT_FILENO, line.view().data(), line.view().size()) == std::ssize(line.view()))
    return 0;
  remove(place.file());
  throw InputError("the phrase could not be printed, so the keystore is removed again");
}

int restore_wallet(const WalletOptions& options) {
  const WalletPaths place(options);
  refuse_if_there(place.file());
  write_keystore(place, read_phrase(ask_for_phrase().view()));
  return 0;
}

int import_keys(const WalletOptions& options) {
  WalletPaths place(options);
  const SecretBox secrets = Credentials::existing_master_keys(place.data_dir);
  place.lock();
  Keystore keystore = Keystore::load(place.file(), secrets);
  if (isatty(STDIN_FILENO) != 0)
    throw InputError(
        "give the list on standard input, as in `depositd wallet import-keys < keys.csv`");

  std::size_t added = 0;
  read_key_list(Secret::read(STDIN_FILENO, max_key_list_bytes).view(),
                [&](const Address& address, const PrivateKey& key) {
                  added += keystore.add(address, key) ? 1 : 0;
                });
  os::replace_private_file(place.file(), keystore.serialize());
  std::print(
      "Added {} keys; the keystore now has {}. The phrase does not restore them, so back the "
      "keystore up.\n",
      added, keystore.imported_count());
  return 0;
}

int show_xpubs(const WalletOptions& options) {
  const WalletPaths place(options);
  const SecretBox secrets = Credentials::existing_master_keys(place.data_dir);
  const Keystore keystore = Keystore::load(place.file(), secrets);

  Fields all;
  std::string tables;
  for (const Family* family : shown_families(place)) {
    const std::optional<AccountPath> account = family->traits().account_path;
    const auto [first, gas_wallet, hot_wallet] = WalletAddresses::of(keystore, *family);
    const std::string xpub = account ? keystore.xpub(*family) : "";
    const std::string path =
        account ? std::format("m/{}'/{}'/0'", account->purpose, account->coin) : "m/44'/501'/0'/0'";
    all.put(family->kind(), Fields()
                                .put("xpub", text_or_null(xpub))
                                .add("path", path)
                                .add("first_address", first)
                                .put("gas_wallet", text_or_null(gas_wallet))
                                .add("hot_wallet", hot_wallet)
                                .take());

    tables += std::format("\n[wallets.{}]  # {}\n", family->kind(), path);
    tables += account ? std::format("xpub = \"{}\"\n", xpub)
                      : std::format("first_address = \"{}\"\n", first);
    if (account && !account->script.empty())
      tables += std::format("script = \"{}\"\n", account->script);
    if (!gas_wallet.empty())
      tables += std::format("# In each chain's sweep table: gas_wallet = \"{}\"\n", gas_wallet);
    tables += std::format("# Payouts come from the hot wallet, {}.\n", hot_wallet);
  }
  std::print("{}", options.as_json ? boost::json::serialize(all.take()) + '\n' : tables.substr(1));
  return 0;
}

}  // namespace depositd::cli
