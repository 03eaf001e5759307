#pragma once

#include "workflows/unit_of_work.hpp"

namespace depositd {

/// Pays the exception's order with the money that has arrived for it, and closes the exception of
/// each deposit in that payment. For a proposal, it only checks that this could be done. The caller
/// must hold the chain's lock, and must have locked the order and the exception. Throws Refusal.
void accept_payment(store::Transaction& transaction, const Config& config, UnitOfWork& unit_of_work,
                    Exception& exception, const store::DepositRecord& record,
                    const ExceptionStep& step);

/// Returns true if the deposit is a part that its order may still be credited with. Staff must not
/// settle such a deposit on its own.
bool is_part_of_open_order(store::Transaction& transaction, const Deposit& deposit);

}  // namespace depositd
