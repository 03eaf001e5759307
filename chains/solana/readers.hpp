#pragma once

#include <memory>

#include "chains/family.hpp"

// Each function is defined in the file that is named after its reader, such as balance_reader.cpp.
namespace depositd::solana {

std::unique_ptr<BalanceReader> make_balance_reader(const Network& network, Rpc& rpc);
std::unique_ptr<TransactionInspector> make_inspector(const Network& network, Rpc& rpc);

}  // namespace depositd::solana
