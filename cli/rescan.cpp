#include <format>
#include <print>
#include <thread>

#include <boost/json/serialize.hpp>

#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "codec/input_error.hpp"
#include "events/json.hpp"

namespace depositd::cli {

int rescan(const ClientOptions& client, const RescanOptions& options) {
  using sandbox::text_at;
  const Config config = Config::load(client.config_file);
  sandbox::ApiClient api = connect_to(config, client.url);
  const std::string path = std::format("/v1/chains/{}/rescans", config.chain(options.chain).name);
  Json job = api.post(path, Fields()
                                .add("from_block", options.from)
                                .add("to_block", options.to)
                                .add("tx_hash", options.tx_hash)
                                .put("dry_run", options.is_dry_run)
                                .take());
  while (job.at("status") == "running") {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    job = api.get(path + "/" + text_at(job, "/id"));
    if (job.at("next_block").is_null()) continue;
    const std::int64_t first = job.at("from_block").as_int64();
    show_progress("blocks", job.at("next_block").as_int64() - first,
                  job.at("to_block").as_int64() - first + 1);
  }
  if (client.as_json) std::println("{}", boost::json::serialize(job));
  if (job.at("status") == "failed") throw InputError("{}", text_at(job, "/error"));
  if (client.as_json) return 0;

  for (const Json& deposit : job.at("deposits").as_array()) {
    std::println("{}  {:<9}  {} {} to {}", text_at(deposit, "/id"), text_at(deposit, "/outcome"),
                 text_at(deposit, "/amount"), text_at(deposit, "/asset"),
                 text_at(deposit, "/to_address"));
  }
  std::println("{} {} new deposits.", options.is_dry_run ? "Would record" : "Recorded",
               job.at("found").as_int64());
  if (const std::int64_t untraced = job.at("untraced_blocks").as_int64(); untraced > 0) {
    std::println(
        "warning: no provider could trace {} of the blocks, so coins that contracts paid there "
        "were not seen.",
        untraced);
  }
  return 0;
}

}  // namespace depositd::cli
