#include "api/orders/checkout.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE(
    "a limited number of checkout requests may wait for the store, and the rest are refused") {
  struct StalledDatabase : store::Database {
    void post(Job job) override { jobs.push_back(std::move(job)); }
    std::vector<Job> jobs;
  } database;
  api::Checkout checkout(database);
  std::vector<int> statuses;
  const auto ask = [&] {
    checkout.handle({"GET", "/c/unknown/status"},
                    [&](const net::Response& response) { statuses.push_back(response.status); });
  };
  for (int i = 0; i <= api::Checkout::max_waiting; ++i) {
    ask();
  }
  CHECK(statuses == std::vector{503});

  store::Connection unused("host=/no/such/folder");
  database.jobs.front()(unused);
  ask();
  CHECK(statuses == std::vector{503, 404});
}

}  // namespace depositd::test
