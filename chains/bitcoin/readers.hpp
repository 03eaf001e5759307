#pragma once

#include <memory>

#include "chains/family.hpp"

// Each function is defined in the file that is named after its reader, such as balance_reader.cpp.
namespace depositd::bitcoin {

std::unique_ptr<BalanceReader> make_balance_reader(Rpc& rpc);
std::unique_ptr<TransactionInspector> make_inspector(Rpc& rpc);
std::unique_ptr<MempoolReader> make_mempool_reader(Rpc& rpc);

}  // namespace depositd::bitcoin
