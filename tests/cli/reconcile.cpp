#include <format>

#include <boost/json/serialize.hpp>

#include "tests/support/site.hpp"

namespace depositd::test {

TEST_CASE_METHOD(Site, "reconcile prints each chain's books, and a report is available as CSV") {
  Inbox inbox;
  inbox.subscribe(api());
  pay_usdc(address_of("7"), "250.5");
  settle();
  wait_for("the delivery",
           [&] { return api().get("/v1/webhook-deliveries?status=succeeded").at("total") == 3; });
  CHECK_THAT(command({"reconcile"}), Contains("polygon: balanced") && Contains("tron: balanced") &&
                                         Contains("1 credits, 1 events, 1 delivered") &&
                                         Contains("250.5"));

  const std::string id = text_at(api().get("/v1/reconciliations?chain=polygon"), "/items/0/id");
  CHECK_THAT(api().send({"GET", "/v1/reconciliations/" + id + "?format=csv"}).body,
             Contains(R"("asset","opening","imported","credited")") &&
                 Contains(R"("USDC","0","0","250.5")"));
  CHECK_THAT(command({"reconcile", "--to", "2999-01-01"}), Contains("to: is in the future"));
}

TEST_CASE_METHOD(Site, "a merchant's ledger is compared with the credits") {
  for (const char* amount : {"1", "2", "3", "4"}) {
    pay_usdc(address_of(amount), amount);
  }
  settle();
  Texts ids;
  for (const char* user : {"1", "2", "3", "4"}) {
    ids.push_back(text_at(api().get(std::string("/v1/deposits?user_id=") + user), "/items/0/id"));
  }

  const std::string sound =
      std::format("deposit_id,user_id,amount\n{},1,1.00\n{},2,2\n{},3,3\n{},4,4\n", ids[0], ids[1],
                  ids[2], ids[3]);
  CHECK(command({"reconcile", "--ledger", write_file("sound.csv", sound)}) ==
        "4 credits, 4 rows, 0 differences.\n");

  CHECK_THAT(command({"reconcile", "--ledger", write_file("manual.csv", sound + "人工补单,5,5\n")}),
             Contains("unknown") && Contains("人工补单"));

  const std::string faulty =
      std::format("deposit_id,user_id,amount\n{0},1,1\n{0},1,1\n{1},2,20\n{2},9,3\ndep_x,5,5\n",
                  ids[0], ids[1], ids[2]);
  const Json result =
      parse_stored(command({"reconcile", "--json", "--ledger", write_file("faulty.csv", faulty)}));
  Texts found;
  for (const Json& line : result.at("differences").as_array()) {
    found.push_back(text_at(line, "/kind") + " " + text_at(line, "/deposit_id"));
  }
  CHECK(found == Texts{"doubled " + ids[0], "differing " + ids[1], "differing " + ids[2],
                       "unknown dep_x", "missing " + ids[3]});
}

TEST_CASE(
    "a fiat order that is paid in parts is one credit in the ledger, with a value in reports") {
  Site site(wallets + "rates = { currency = 'EUR', fixed = { 'USDC/EUR' = '0.9' } }");
  const auto refused = [&](const char* amount, const JsonObject& fields) {
    return site.refusal("POST", "/v1/payment-orders",
                        boost::json::serialize(Site::order_body(amount, fields)));
  };
  CHECK_THAT(refused("9", {{"currency", "CNY"}}), Contains("503 rate_unavailable"));
  CHECK_THAT(refused("9.001", {{"currency", "EUR"}}), Contains("more than 2 decimals"));
  CHECK_THAT(refused("9", {{"tolerance", JsonObject{{"under", "any"}}}}), Contains("below 100%"));
  CHECK(text_at(site.api().get("/v1/rates"), "/items/0/rate/value") == "0.9");

  const Json order = site.order("9", {{"currency", "eur"}});
  for (const char* amount : {"4", "6.5"}) {
    site.pay_usdc(text_at(order, "/payment_instructions/0/address"), amount);
    site.settle();
  }
  const Json credit =
      site.api().get("/v1/events?type=payment.finalized").at_pointer("/items/0/data/credit");
  const std::string ledger =
      std::format("deposit_id,amount\n{},10.5\n", text_at(credit, "/deposit_id"));
  CHECK(site.command({"reconcile", "--ledger", site.write_file("ledger.csv", ledger)}) ==
        "1 credits, 1 rows, 0 differences.\n");

  CHECK_THAT(site.command({"reconcile"}), Contains("1 credits, 1 events"));
  const std::string id =
      text_at(site.api().get("/v1/reconciliations?chain=polygon"), "/items/0/id");
  CHECK_THAT(site.api().send({"GET", "/v1/reconciliations/" + id + "?format=csv"}).body,
             Contains(R"("fiat_credited")") && Contains(R"("EUR","9.45","0")"));
}

}  // namespace depositd::test
