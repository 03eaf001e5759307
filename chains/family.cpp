#include "chains/family.hpp"

#include <format>

#include "chains/bitcoin/family.hpp"
#include "chains/evm/family.hpp"
#include "chains/solana/family.hpp"
#include "chains/tron/family.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {

std::string Network::key() const {
  // This size fits any chain id, and enough of a genesis hash to tell networks apart. Deposit ids
  // are derived from the key, so the size must never change.
  constexpr std::size_t max_size = 20;
  const std::size_t skipped = identity.size() - std::min(identity.size(), max_size);
  return std::format("{}:{}", family->name(), identity.substr(skipped));
}

const Family& Family::for_network(std::string_view /*network*/) const {
  throw InputError("is only for Bitcoin");
}

const std::vector<const Family*>& families() {
  static const std::vector<const Family*> all = {&evm::family(),
                                                 &tron::family(),
                                                 &bitcoin::family(),
                                                 &solana::family(),
                                                 &bitcoin::family().for_network("testnet"),
                                                 &bitcoin::family().for_network("regtest")};
  return all;
}

const Family& find_family(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Family* family : families()) {
    if (family->name() == name) return *family;
    if (family->name() == family->kind()) names.push_back(family->name());
  }
  throw InputError(R"("{}" is not one of {})", excerpt(name), join(names, ", "));
}

}  // namespace depositd
