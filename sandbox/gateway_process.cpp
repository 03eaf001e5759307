#include "sandbox/gateway_process.hpp"

#include <format>

#include "codec/text.hpp"

namespace depositd::sandbox {
namespace {

constexpr std::size_t max_log_bytes = std::size_t{16} << 20U;

constexpr std::string_view launch_head = R"(
server.listen = "127.0.0.1:0"
webhooks.allow_networks = ["127.0.0.1"]
)";

}  // namespace

std::string await_log_line(const os::Path& log, std::string_view lead) {
  std::string text;
  try {
    wait_for(lead, [&] {
      text = os::read_file(log, max_log_bytes);
      return text.find('\n', text.find(lead)) != std::string::npos;
    });
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::format("{} in:\n{}", error.what(), text));
  }
  const std::size_t start = text.find(lead) + lead.size();
  return text.substr(start, text.find_first_of("\"\n", start) - start);
}

GatewayProcess::GatewayProcess(os::Path program, const std::string& tables,
                               std::vector<std::string> environment)
    : program_(std::move(program)), environment_(std::move(environment)) {
  os::create_private_file(folder() / "depositd.toml", std::string(launch_head) + tables);
  start();
}

void GatewayProcess::start() {
  remove(folder() / "log");
  const os::Command command{
      {program_, "serve", "--config", folder() / "depositd.toml"}, folder() / "log", environment_};
  process_ = std::make_unique<os::Process>(command);
  const std::string url = await_log_line(folder() / "log", "the API is at ");
  const std::string key(trim(os::read_file(folder() / "data/admin.key", 1024)));
  api_ = std::make_unique<ApiClient>(url, key);
  wait_for("the scan", [this] { return api_->is_caught_up(); });
}

int GatewayProcess::stop(int signal) {
  process_->signal(signal);
  return process_->wait(std::chrono::seconds(10)).value_or(-1);
}

std::string GatewayProcess::log() const {
  return os::read_file(folder() / "log", max_log_bytes);
}

}  // namespace depositd::sandbox
