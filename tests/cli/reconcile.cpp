#include <format>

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

}  // namespace depositd::test
