#pragma once

#include <memory>

#include "chains/family.hpp"

// Each of these readers is defined in the file of its name.
namespace depositd::evm {

std::unique_ptr<BalanceReader> make_balance_reader(const Network& network, Rpc& rpc);
std::unique_ptr<TransactionInspector> make_inspector(const Network& network, Rpc& rpc);
std::unique_ptr<EvidenceReader> make_evidence_reader(const Network& network, Rpc& rpc);

}  // namespace depositd::evm
