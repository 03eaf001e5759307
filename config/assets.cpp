#include "config/assets.hpp"

#include <algorithm>
#include <format>

#include "codec/text.hpp"
#include "config/chain.hpp"
#include "config/named.hpp"

namespace depositd {
namespace {

constexpr BlockCount max_tier_confirmations = 1'000'000;

Asset* find_symbol(std::vector<Asset>& assets, std::string_view symbol) {
  const auto found = std::ranges::find_if(
      assets, [&](const Asset& asset) { return equal_ignoring_case(asset.symbol, symbol); });
  return found == assets.end() ? nullptr : &*found;
}

Asset& named_asset(std::vector<Asset>& assets, std::string_view symbol, const Setting& place) {
  return *place.with_context([&] {
    return &find_named(assets, &Asset::symbol, symbol,
                       "the native coin, or in the preset or tokens");
  });
}

std::string checked_symbol(const std::string& symbol, const Setting& place) {
  if (!is_plain_name(symbol)) place.fail("a symbol has up to 40 letters, digits and . - _");
  return symbol;
}

/// Says which preset has this contract, for an error message. Much public code mistakes a testnet's
/// token for the real token, and with that contract depositd would see no deposit.
std::string origin_of(const std::string& contract) {
  for (const Setting& preset : presets().members()) {
    for (const Setting& token : preset["tokens"].members()) {
      if (token["contract"].text() == contract) {
        return std::format(" (it is {} on {})", token.name(), preset.name());
      }
    }
  }
  return {};
}

void add_tokens(const Setting& chain, const Family& family, std::vector<Asset>& known) {
  for (const Setting& token : chain["tokens"].members()) {
    token.allow_only({"contract", "decimals"});
    const Asset asset{
        .symbol = checked_symbol(token.name(), token),
        .contract = read_address(token["contract"], family),
        .decimals = static_cast<int>(token["decimals"].integer(0, Amount::max_decimals)),
    };
    const std::string contract = family.format_address(asset.contract);
    if (const Asset* same = find_symbol(known, asset.symbol)) {
      if (same->contract != asset.contract) {
        token.fail(std::format("{}{} is not {} on {}; give another token another name", contract,
                               origin_of(contract), same->symbol, chain.name()));
      }
      if (same->decimals != asset.decimals) {
        token.fail(
            std::format("{} has {} decimals on {}", same->symbol, same->decimals, chain.name()));
      }
    } else if (const Asset* twin = find_asset(known, asset.contract)) {
      token.fail(std::format("{} is already named {}", contract, twin->symbol));
    } else if (asset.contract.bytes().substr(0, 17) == std::string(17, '\0')) {
      // Polygon's 0x…1010 logs each POL payment as a token transfer too.
      token.fail("a system contract is not a token, and could credit the native coin twice");
    } else {
      known.push_back(asset);
    }
  }
}

void set_minimums(const Setting& chain, std::vector<Asset>& known) {
  for (const Setting& minimum : chain["min_amount"].members()) {
    Asset& asset = named_asset(known, minimum.name(), minimum);
    asset.min_amount = read_amount(minimum, asset.decimals);
  }
}

}  // namespace

Amount read_amount(const Setting& setting, int decimals) {
  const std::string text = setting.digits();
  return setting.with_context([&] { return Amount::parse(text, decimals); });
}

Address read_address(const Setting& setting, const Family& family) {
  return setting.parse([&](std::string_view text) { return family.parse_address(text); });
}

std::vector<Asset> read_assets(const Setting& chain, const Setting& preset, const Family& family) {
  std::vector<Asset> known;
  const Traits traits = family.traits();
  const Setting native = preset["native"].or_else(chain["native"]);
  const std::string symbol =
      native ? checked_symbol(native.text(), native) : std::string(traits.native_symbol);
  if (!symbol.empty()) known.push_back({.symbol = symbol, .decimals = traits.native_decimals});
  add_tokens(preset, family, known);
  add_tokens(chain, family, known);
  set_minimums(preset, known);
  set_minimums(chain, known);
  for (const Setting& tier : chain["tiers"].items()) {
    tier.allow_only({"asset", "from_amount", "confirmations"});
    Asset& asset = named_asset(known, tier["asset"].text(), tier["asset"]);
    asset.tiers.push_back({read_amount(tier["from_amount"], asset.decimals),
                           tier["confirmations"].integer(1, max_tier_confirmations)});
  }

  std::vector<Asset> assets;
  for (const Setting& item : chain["assets"].items()) {
    const Asset& asset = named_asset(known, item.text(), item);
    if (find_asset(assets, asset.contract) == nullptr) assets.push_back(asset);
  }
  if (assets.empty()) chain["assets"].fail(R"(must list what to credit, such as ["USDT"])");
  return assets;
}

}  // namespace depositd
