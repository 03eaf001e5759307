#include "config/starter.hpp"

#include <algorithm>
#include <cctype>
#include <format>
#include <set>
#include <sstream>

#include "codec/text.hpp"
#include "config/chain.hpp"

namespace depositd {
namespace {

constexpr std::string_view starter_head =
    R"(# Settings for depositd. The manual's configuration.md lists them all.
# "${NAME}" reads the environment, which keeps keys out of this file.

data_dir = DATA_DIR  # the private PostgreSQL and the generated keys

[server]
listen = "127.0.0.1:8420"

[webhooks]
allow_networks = []  # a receiver on a private network or plain HTTP, such as ["127.0.0.0/8"]

[orders]
tolerance = { under = "0.5%", over = "any" }  # what counts as paid, at an order's own address
partial_payments = true

# To price orders in a currency, choose sources whose terms suit you, or fix the rates.
[rates]
# sources = ["kraken", "coingecko", "frankfurter"]
# fixed = { "USDT/CNY" = "7.2" }
# currency = "EUR"  # each credit is valued in this currency
)";

std::string provider_for(const Setting& preset) {
  if (preset["provider"]) return preset["provider"].verbatim();
  std::string variable = preset.name();
  std::ranges::transform(variable, variable.begin(), [](unsigned char letter) {
    return letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  });
  constexpr double usual_qps = 25;
  const double qps = preset["qps"].number(ProviderConfig::min_qps, ProviderConfig::max_qps);
  return std::format(R"({{ url = "${{{}_RPC_URL}}", qps = {} }})", variable,
                     std::max(qps, usual_qps));
}

std::string table_for(const Setting& preset) {
  std::vector<std::string> symbols;
  for (const Setting& token : preset["tokens"].members()) {
    symbols.push_back(token.name());
  }
  symbols.push_back(preset["native"].text());
  return std::format(
      "\n[chains.{}]\nproviders = [{}]\nassets = [\"{}\"]  # keep only what you credit\n",
      preset.name(), provider_for(preset), join(symbols, R"(", ")"));
}

}  // namespace

std::string starter_config(const std::vector<std::string>& chains, const std::string& data_dir) {
  std::set<std::string> seen;
  std::set<std::string> wallets;
  std::string tables;
  for (const std::string& name : chains) {
    const Setting preset = find_preset(trim(name));
    if (!preset) throw InputError(R"("{}" is not one of {})", excerpt(name), preset_names());
    if (find_family(preset["family"].text()).traits().account_path)
      wallets.insert(preset["family"].text());
    if (seen.insert(preset.name()).second) tables += table_for(preset);
  }
  std::string text(starter_head);
  std::ostringstream quoted;
  quoted << toml::value(data_dir);
  text.replace(text.find("DATA_DIR"), 8, quoted.str());
  text += "\n# To give each user an address, add your wallet's account key. Or import addresses.\n";
  for (const std::string& family : wallets) {
    text += std::format("# [wallets.{}]\n# xpub = \"xpub...\"\n", family);
  }
  return text + tables;
}

}  // namespace depositd
