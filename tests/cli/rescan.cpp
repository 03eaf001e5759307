#include "tests/support/site.hpp"

namespace depositd::test {

TEST_CASE_METHOD(
    Site, "a rescan finds money from before an import, has a dry run, and repeats no deposit") {
  const std::string user = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
  const std::string pooled = "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359";
  pay_usdc(user, "1");
  pay_usdc(user, "2");
  pay_usdc(pooled, "10");
  polygon.mine(200);
  settle();
  api().post(
      "/v1/addresses/import",
      {{"addresses",
        JsonArray{
            JsonObject{
                {"chain", "polygon"}, {"address", user}, {"mode", "permanent"}, {"user_id", "7"}},
            JsonObject{{"chain", "polygon"}, {"address", pooled}, {"mode", "single"}}}}});
  // The order must be created after the block's time, which is a second or two ahead of the wall
  // clock.
  wait_for("the block's time", [&] { return wall_clock() > polygon.at({1001})->time; });
  const Json placed = order("10");

  const Texts range = {"rescan", "polygon", "--from", "900", "--to", "1200"};
  Texts trial = range;
  trial.emplace_back("--dry-run");
  CHECK_THAT(command(trial),
             Contains("user       2 USDC to " + user) && Contains("Would record 3"));
  CHECK(api().get("/v1/deposits").at("total") == 0);

  const std::string hash = to_hex(polygon.at({1001})->payments[0].tx_hash.bytes());
  CHECK_THAT(command({"rescan", "polygon", "--tx", hash}), Contains("Recorded 1"));
  CHECK_THAT(command(range), Contains("Recorded 2"));
  CHECK_THAT(command(range), Contains("Recorded 0"));
  CHECK(api().get("/v1/events?type=credits").at("total") == 2);
  CHECK(api().get("/v1/exceptions").at_pointer("/items/0/kind") == "unmatched");
  CHECK(api().get("/v1/payment-orders/" + text_at(placed, "/id")).at("status") == "created");

  CHECK_THAT(command({"rescan", "tron", "--tx", hash}), Contains("does not know this transaction"));
  CHECK_THAT(command({"rescan", "polygon", "--from", "5", "--to", "4"}),
             Contains("to_block: must be"));
  CHECK_THAT(command({"status"}), Contains("polygon           live"));
}

}  // namespace depositd::test
