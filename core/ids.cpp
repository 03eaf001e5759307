#include "core/ids.hpp"

#include "codec/hash.hpp"

namespace depositd {

std::string derive_id(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (const std::string_view part : parts) {
    joined.push_back(static_cast<char>(part.size()));
    joined.append(part);
  }
  return sha256(joined).substr(0, DepositId::capacity);
}

}  // namespace depositd
