#include "bench/peer.hpp"

#include <csignal>
#include <format>

#include "codec/text.hpp"
#include "events/json.hpp"
#include "os/environment.hpp"
#include "store/connection.hpp"
#include "store/private_server.hpp"

namespace depositd::bench {

Cost run_peer(std::string_view name, Environment& environment, const PeerJob& job) {
  const os::Path peers = os::Path(SOURCE_DIR) / "bench/peers";
  if (!exists(peers / "node_modules"))
    throw std::runtime_error("the peers' packages are missing; run scripts/bench");
  if (!environment.gateway().process().wait(Duration())) environment.gateway().stop(SIGTERM);
  const os::TemporaryFolder folder;
  const store::PrivateServer server(folder.path());
  const Json task =
      Fields()
          .add("node", environment.node_url())
          .add("socket", (folder.path() / "postgres").string())
          .add("first", job.first)
          .add("last", job.last)
          .add("addresses", job.addresses)
          .add("token", "0x" + to_hex(environment.network().assets[0].contract.bytes()))
          .add("receiver", job.receiver)
          .add("secret", job.secret)
          .take();

  const os::Path log = folder.path() / "log";
  os::Process peer({{"/usr/bin/env", "node", peers / name, boost::json::serialize(task)},
                    log,
                    {"PATH=" + os::environment_variable("PATH").value_or(""), "SQD_ERROR=*"}});
  const auto await = [&](std::string_view word) {
    sandbox::wait_for(
        word,
        [&] {
          const std::string output = os::read_file(log, 1U << 24U);
          if (peer.wait(Duration()))
            throw std::runtime_error(std::format("{} failed: {}", name, output.substr(0, 2000)));
          return contains_any(output, {word});
        },
        std::chrono::minutes(20));
  };

  // The peer waits for a signal before its work, and keeps running afterwards, so that its CPU time
  // can be read.
  await("ready");
  const Seconds own = cpu_time(peer.id());
  const Seconds all = descendants_cpu_time(getpid());
  Cost cost;
  cost.wall = time_of([&] {
    peer.signal(SIGUSR2);
    await("done");
  });
  cost.own_cpu = cpu_time(peer.id()) - own;
  cost.postgres_cpu = descendants_cpu_time(getpid()) - all - cost.own_cpu;

  const auto count = [](store::Transaction& transaction) {
    return transaction.query("SELECT count(*) FROM deposits")[0].take<std::int64_t>();
  };
  expect_count("the peer's deposits", store::Connection(server.url()).transact(count),
               job.deposits);
  return cost;
}

}  // namespace depositd::bench
