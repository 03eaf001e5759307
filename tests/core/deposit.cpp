#include "core/deposits/deposit.hpp"

#include <map>

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("a deposit's ids never change, and ignore its block and log index") {
  Transfer transfer{.tx_hash = TxHash(std::string(32, '\x11')),
                    .contract = Address(std::string(20, '\x22')),
                    .to = Address(std::string(20, '\x33')),
                    .index = 1};
  const DepositId id = deposit_id("evm:137", transfer);
  CHECK(to_string(id) == "dep_18a818f6c389687a696e9c2d7d66b432");
  CHECK(to_string(credit_event_id(id)) == "evt_f567a7000e4b396a47961f9a91255ab8");
  transfer.block = block(5);
  transfer.position = 9;
  CHECK(deposit_id("evm:137", transfer) == id);
  CHECK(deposit_id("evm:1", transfer) != id);
}

TEST_CASE("transfers are numbered within their transaction, asset and recipient") {
  const auto transfer = [](int to, int contract, std::uint32_t order) {
    return Transfer{.contract = address(contract), .to = address(to), .position = order};
  };
  Transfers transfers = {transfer(1, 8, 7), transfer(2, 8, 5), transfer(1, 9, 4),
                         transfer(1, 8, 3)};
  number_transfers(transfers);
  std::map<std::uint32_t, std::uint32_t> index_by_position;
  for (const Transfer& one : transfers) {
    index_by_position[one.position] = one.index;
  }
  CHECK(index_by_position == decltype(index_by_position){{3, 0}, {4, 0}, {5, 0}, {7, 1}});
}

}  // namespace depositd::test
