#include "chains/family.hpp"

#include <fmt/format.h>

#include "chains/evm/family.hpp"
#include "chains/tron/family.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {

std::string Network::key() const {
  // Room for any chain id, and enough of a genesis hash. Deposit ids rest on this, for ever.
  constexpr std::size_t max_size = 20;
  const std::size_t skipped = identity.size() - std::min(identity.size(), max_size);
  return fmt::format("{}:{}", family->name(), identity.substr(skipped));
}

const std::vector<const Family*>& families() {
  static const std::vector<const Family*> all = {&evm::family(), &tron::family()};
  return all;
}

const Family& find_family(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Family* family : families()) {
    if (family->name() == name) return *family;
    names.push_back(family->name());
  }
  throw InputError(R"("{}" is not one of {})", excerpt(name), fmt::join(names, ", "));
}

}  // namespace depositd
