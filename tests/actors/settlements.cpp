#include "core/refusal.hpp"
#include "store/deposits/deposits.hpp"
#include "store/webhooks/deliveries.hpp"
#include "tests/support/world.hpp"
#include "workflows/addresses/addresses.hpp"
#include "workflows/webhooks/endpoints.hpp"

namespace depositd::test {
namespace {

ExceptionStep refund_by(const TxHash& tx_hash) {
  return {.action = Action::refunded, .reference = "0x" + to_hex(tx_hash.bytes())};
}

net::Response reject_credit(const net::Request& /*request*/) {
  return {200, {}, R"({"code":1004,"message":"frozen"})"};
}

store::Endpoint add_ledger(World& world, const World::Receiver& receiver) {
  store::Endpoint endpoint = world.add_endpoint(receiver, {"credits"});
  endpoint.reads_reply = true;
  world.store().transact([&](auto& transaction) { store::save_endpoint(transaction, endpoint); });
  return endpoint;
}

}  // namespace

TEST_CASE_METHOD(
    World, "a transfer that staff refunded before depositd found it is recorded as refunded") {
  const Address user = address_of("7");
  const bool is_found_by_scan = GENERATE(true, false);
  const sandbox::Payment payment = pay(is_found_by_scan ? user : address(1), "7");
  if (!is_found_by_scan) {
    finalize();
    import_pool(AddressMode::permanent, {address(1)});
  }
  resolve(complain(payment.tx_hash), {Action::refunded});
  finalize();
  rescan({100'001}, chain().finalized());
  run(2s);

  REQUIRE(exception_kinds() == Texts{"already_settled"});
  CHECK(deposits().at(0).settlement() == Settlement::refunded);
  CHECK_THROWS_WITH(resolve(exceptions()[0], {GENERATE(Action::credit, Action::refunded)}),
                    Contains("refunded already"));
  CHECK(credits().empty());
}

TEST_CASE_METHOD(
    World,
    "a complaint about a recorded transaction cannot be settled separately from its deposit") {
  const sandbox::Payment payment = pay(address_of("7"), "7");
  const Exception early = complain(payment.tx_hash);
  GENERATE(true, false) ? finalize() : mine();
  CHECK_THROWS_WITH(resolve(early, {GENERATE(Action::refunded, Action::settled_externally)}),
                    Contains("is recorded as dep_"));
  CHECK_FALSE(resolve(early, {Action::ignore}).is_open());
}

TEST_CASE_METHOD(World, "a transfer that staff refunded during a reorg returns as refunded") {
  const sandbox::Payment payment = pay(address_of("7"), "7");
  mine();
  chain().roll_back(1);
  mine(80);
  REQUIRE(deposits().at(0).status == DepositStatus::reverted);
  resolve(complain(payment.tx_hash), {Action::refunded});
  chain().pay(payment);
  finalize();

  CHECK(deposits().at(0).settlement() == Settlement::refunded);
  CHECK_THROWS_WITH(resolve(exceptions().at(0), {Action::credit}), Contains("refunded already"));
  CHECK(credits().empty());
}

TEST_CASE_METHOD(World, "a complaint opens an ignored rejection again") {
  add_ledger(*this, reject_credit);
  const sandbox::Payment payment = pay(address_of("7"), "7");
  finalize();
  const Exception rejection = resolve(exceptions().at(0), {Action::ignore});
  const Exception reopened = complain(payment.tx_hash);
  CHECK(reopened.id == rejection.id);
  resolve(reopened, {Action::refunded});
  CHECK(deposits().at(0).settlement() == Settlement::refunded);
}

TEST_CASE_METHOD(World, "an address that a restore has skipped stays watched when it is deleted") {
  const store::AddressRecord skipped = store().transact([&](auto& transaction) {
    skip_addresses(transaction, config(), config().wallets.front(), 0, 1, now());
    return store::list_addresses(transaction, {}, {}).items.at(0);
  });
  CHECK(store().transact(
      [&](auto& transaction) { return remove_address(transaction, skipped.id, now()); }));
  pay(skipped.address, "7");
  finalize();
  CHECK(exceptions().size() == 1);
}

TEST_CASE_METHOD(World, "a transaction that paid the merchant is not accepted as a refund") {
  const sandbox::Payment short_one = pay(order("10").instructions[0].address, "9");
  mine();
  const sandbox::Payment other = pay(address_of("7"), "1");
  finalize();
  const Exception exception = exceptions().at(0);
  CHECK_THROWS_WITH(resolve(exception, refund_by(short_one.tx_hash)), Contains("paid you"));
  CHECK_THROWS_WITH(resolve(exception, refund_by(other.tx_hash)), Contains("paid you"));
  resolve(exception, refund_by(TxHash(std::string(32, 'r'))));
  CHECK(deposits().at(0).settlement() == Settlement::refunded);
}

TEST_CASE_METHOD(World, "the credit of a refunded deposit is never sent again") {
  const std::array ledgers = {add_ledger(*this, reject_credit), add_ledger(*this, reject_credit)};
  pay(address_of("7"), "7");
  finalize();
  const std::vector<Exception> rejections = exceptions();
  REQUIRE(rejections.size() == 2);
  resolve(rejections[0], {Action::refunded});

  CHECK_THROWS_WITH(resolve(rejections[1], {GENERATE(Action::notify, Action::refunded)}),
                    Contains("refunded already"));
  for (const Exception& exception : rejections) {
    CHECK_THROWS_WITH(store().transact([&](auto& transaction) {
      replay_delivery(transaction, exception.rejection->delivery, now());
    }),
                      Contains("not sent again"));
  }
  run(10s);
  CHECK(webhooks(ledgers[0]).size() + webhooks(ledgers[1]).size() == 2);
}

TEST_CASE_METHOD(
    World, "a credit that another endpoint has received or may still receive cannot be refunded") {
  int status = 503;
  add_ledger(*this, reject_credit);
  add_endpoint([&](const net::Request&) { return net::Response{status}; });
  pay(address_of("7"), "7");
  finalize();
  CHECK_THROWS_WITH(resolve(exceptions().at(0), {Action::refunded}), Contains("on its way"));
  status = 200;
  run(3s);
  CHECK_THROWS_WITH(resolve(exceptions().at(0), {Action::refunded}), Contains("has accepted"));
}

TEST_CASE_METHOD(World, "the store itself refuses a second settlement") {
  pay(address_of("7"), "7");
  pay(order("10").instructions[0].address, "9");
  finalize();
  resolve(exceptions().at(0), {Action::refunded});
  const std::string change =
      GENERATE("SET staff_settlement = 'refunded' WHERE credited_at IS NOT NULL",
               "SET credited_at = now() WHERE staff_settlement IS NOT NULL",
               "SET staff_settlement = 'settled_externally' WHERE staff_settlement IS NOT NULL",
               "SET staff_settlement = NULL WHERE staff_settlement IS NOT NULL");
  CHECK_THROWS_WITH(
      store().transact([&](auto& transaction) { transaction.query("UPDATE deposits " + change); }),
      Contains("cannot"));
}

TEST_CASE_METHOD(World, "an order that was paid between a backup and its restore waits for staff") {
  const Order canceled = order("10");
  const Order paid = order("20");
  const Order unpaid = order("30");
  back_up();
  cancel(canceled);
  pay(canceled);
  pay(paid);
  finalize();
  resolve(exceptions().at(0), {Action::refunded});
  const Json first_credit =
      events("payment.finalized").at(0).at_pointer("/deposit/credit_event_id");

  restore();
  pay(unpaid);
  finalize();
  CHECK(credits() == Texts{"30"});
  REQUIRE(exception_kinds() == Texts{"paid_before_restore", "paid_before_restore"});
  for (const Exception& exception : exceptions()) {
    CHECK(exception.predates_restore);
    resolve(exception, {exception.order == paid.id ? Action::credit : Action::refunded});
  }
  CHECK(credits() == Texts{"20", "30"});
  CHECK(events("payment.finalized").at(1).at_pointer("/deposit/credit_event_id") == first_credit);
  CHECK(reloaded(paid).status() == OrderStatus::finalized);
  CHECK(reloaded(canceled).status() == OrderStatus::canceled);
  CHECK(reconcile().at_pointer("/totals/0/settled") == "10");
}

TEST_CASE("the merchant's own money waits for staff, unless it is a gas top-up") {
  World world({.more = R"(own_senders = ["0x00000000000000000000000000000000d0d00003"])"});
  const Address first = world.address_of("a");
  const Address second = world.address_of("b");
  const auto send = [&](const Address& from, const char* amount, const char* asset) {
    sandbox::Payment payment = world.payment(second, amount, asset);
    payment.from = from;
    world.chain().pay(payment);
  };
  world.pay(first, "7");
  send(first, "7", "USDC");
  send(address(3), "700", "USDC");
  send(address(3), "1.9", "POL");
  send(address(3), "2", "POL");
  world.finalize();
  CHECK(world.credits() == Texts{"7"});
  REQUIRE(world.exception_kinds() == Texts(3, "internal_transfer"));
  for (const Exception& exception : world.exceptions()) {
    world.resolve(exception, {Action::credit});
  }
  CHECK(world.credits() == Texts{"2", "7", "7", "700"});
  CHECK(world.events("exception.credited").at(0).at_pointer("/credit/user_id") == "b");
}

TEST_CASE_METHOD(World,
                 "when an address's user is corrected, the new user gets the address and the "
                 "uncredited deposits") {
  const Address wallet = address_of("wrong");
  pay(wallet, "1");
  const sandbox::Payment dust = pay(wallet, "0.001");
  finalize();
  pay(wallet, "2");
  mine();
  store().transact([&](auto& transaction) {
    change_address_user(transaction, config(), address_id("evm", "", wallet), "right", now());
  });
  finalize();
  resolve(complain(dust.tx_hash), {Action::credit});

  CHECK(events("deposit.reverted").at(0).at("user_id") == "wrong");
  CHECK(events("deposit.finalized").at(0).at("user_id") == "wrong");
  CHECK(events("deposit.finalized").at(1).at("user_id") == "right");
  CHECK(events("exception.credited").at(0).at_pointer("/credit/user_id") == "right");
  CHECK(address_of("right") == wallet);
  CHECK(address_of("wrong") != wallet);
}

TEST_CASE_METHOD(World, "a rejected credit of several parts is settled as a whole") {
  add_ledger(*this, reject_credit);
  OrderRequest request = order_request("10");
  request.terms.takes_parts = true;
  const Address to = place(request).instructions[0].address;
  pay(to, "4");
  pay(to, "6");
  finalize();
  REQUIRE(exception_kinds() == Texts{"rejected_by_merchant"});
  resolve(exceptions().at(0), {Action::refunded});
  CHECK(std::ranges::count(deposits(), Settlement::refunded, &Deposit::settlement) == 2);
}

}  // namespace depositd::test
