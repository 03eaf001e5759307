#include "tests/support/site.hpp"

#include <array>
#include <format>

#include <boost/json/parse.hpp>

namespace depositd::test {

Json Inbox::subscribe(sandbox::ApiClient& api, JsonObject fields) {
  fields["url"] = server_.url();
  Json endpoint = api.post("/v1/webhook-endpoints", fields);
  merchant_.trust(text_at(endpoint, "/secret"));
  return endpoint;
}

void Inbox::answer_with(int status) {
  const std::scoped_lock lock(mutex_);
  reply_.status = status;
}

void Inbox::answer_with(const char* body) {
  const std::scoped_lock lock(mutex_);
  reply_.body = body;
}

std::vector<Json> Inbox::await(std::string_view type, std::size_t count) {
  wait_for(type, [&] { return events(type).size() >= count; });
  return events(type);
}

std::vector<Json> Inbox::events(std::string_view type) {
  const std::scoped_lock lock(mutex_);
  std::vector<Json> found;
  for (const auto& [id, event] : events_) {
    if (text_at(event, "/type") == type) found.push_back(event.at("data"));
  }
  return found;
}

net::Response Inbox::receive(const net::Request& request) {
  const Json event = parse_stored(request.body);
  const std::scoped_lock lock(mutex_);
  if (reply_.status == 200) events_[text_at(event, "/id")] = event;
  return reply_;
}

std::string Nodes::tables() const {
  return chain_table("polygon", polygon_server.url(), R"(["USDC", "POL"])", "shards = 2") +
         chain_table("tron", tron_server.url(), R"(["USDT", "TRX"])") +
         chain_table("bsc", bsc_server.url(), R"(["USDT"])");
}

Site::Site(const std::string& settings) : gateway(PROGRAM, settings + "\n" + tables()) {}

std::string Site::address_of(const char* user, const char* chain) const {
  return text_at(api().post("/v1/addresses", {{"chain", chain}, {"user_id", user}}), "/address");
}

void Site::pay_usdc(std::string_view to, std::string_view amount) {
  polygon.pay({evm::family().parse_address(to), units(amount),
               network_of("polygon", R"(["USDC"])").assets[0].contract});
}

void Site::pay_usdt(const std::string& chain, std::string_view to, std::string_view amount) {
  const Network network = network_of(chain, R"(["USDT"])");
  const Asset& usdt = network.assets[0];
  (chain == "tron" ? tron : bsc)
      .pay({network.family->parse_address(to), units(amount, usdt.decimals), usdt.contract});
}

JsonObject Site::order_body(const char* amount, const JsonObject& fields) {
  JsonObject body = {
      {"merchant_order_id", to_hex(random_bytes(8))},
      {"amount", amount},
      {"accepted_assets", JsonArray{JsonObject{{"chain", "polygon"}, {"asset", "USDC"}}}},
      {"expires_at", format_time(wall_clock() + 1h)}};
  for (const auto& field : fields) {
    body[field.key()] = field.value();
  }
  return body;
}

Json Site::order(const char* amount, const JsonObject& fields) const {
  return api().post("/v1/payment-orders", order_body(amount, fields));
}

void Site::settle() {
  const std::array chains = {&polygon, &tron, &bsc};
  for (sandbox::Chain* chain : chains) {
    chain->mine();
    chain->finalize();
  }
  for (std::size_t i = 0; i < chains.size(); ++i) {
    wait_for("finality", [&] {
      const Json status = api().get("/v1/chains").at("items").at(i);
      return status.at("finalized") == chains.at(i)->finalized().value &&
             status.at("scanned").as_int64() + status.at("scan_gap").as_int64() >=
                 chains.at(i)->head().value;
    });
  }
}

std::string Site::command(Texts arguments) const {
  const std::string url = sandbox::await_log_line(gateway.folder() / "log", "the API is at ");
  arguments.insert(arguments.begin(), PROGRAM);
  arguments.insert(arguments.end(), {"--config", gateway.folder() / "depositd.toml", "--url", url});
  return run_program(arguments).output;
}

std::string Site::write_file(const std::string& name, const std::string& text) const {
  os::create_private_file(gateway.folder() / name, text);
  return gateway.folder() / name;
}

std::string Site::refusal(std::string method, std::string target, std::string body,
                          net::Headers headers) const {
  const net::Response response =
      api().send({std::move(method), std::move(target), std::move(headers), std::move(body)});
  INFO(response.body);
  REQUIRE(net::find_header(response.headers, "Content-Type") == "application/problem+json");
  const Json problem = boost::json::parse(response.body);
  return std::format("{} {}: {}", response.status, text_at(problem, "/code"),
                     text_at(problem, "/detail"));
}

ProgramResult run_program(Texts arguments, Texts environment) {
  const os::TemporaryFolder folder;
  os::Process process({std::move(arguments), folder.path() / "log", std::move(environment)});
  const int code = process.wait(120s).value_or(-1);
  return {code, os::read_file(folder.path() / "log", 1'000'000)};
}

}  // namespace depositd::test
