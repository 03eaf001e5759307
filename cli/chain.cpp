#include <format>
#include <print>

#include <boost/json/serialize.hpp>

#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "events/json.hpp"

namespace depositd::cli {

int control_chain(const ClientOptions& client, const ControlOptions& options) {
  const Config config = Config::load(client.config_file);
  const std::string& name = config.chain(options.chain).name;
  Fields body;
  body.add("note", options.note);
  if (options.block) body.add(options.action == "skip" ? "to_block" : "from_block", options.block);
  const Json reply = connect_to(config, client.url)
                         .post(std::format("/v1/chains/{}/{}", name, options.action), body.take());
  std::println("{}", client.as_json ? boost::json::serialize(reply)
                                    : name + ": " + sandbox::text_at(reply, "/result"));
  return 0;
}

}  // namespace depositd::cli
