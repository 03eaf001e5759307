#pragma once

#include <memory>

#include "chains/family.hpp"

namespace depositd::solana {

std::unique_ptr<Sender> make_sender(const Network& network, const FeeRules& rules, Rpc& rpc);

}  // namespace depositd::solana
