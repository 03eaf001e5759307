#pragma once

#include <memory>

#include "chains/family.hpp"

// Each of these readers is defined in the file of its name.
namespace depositd::bitcoin {

std::unique_ptr<BalanceReader> make_balance_reader(Rpc& rpc);
std::unique_ptr<TransactionInspector> make_inspector(Rpc& rpc);
std::unique_ptr<MempoolReader> make_mempool_reader(Rpc& rpc);

}  // namespace depositd::bitcoin
