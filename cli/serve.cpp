#include <spdlog/spdlog.h>

#include "cli/commands.hpp"
#include "cli/gateway.hpp"
#include "cli/proxy.hpp"
#include "cli/stop_signal.hpp"
#include "os/environment.hpp"

namespace depositd::cli {

int serve(const os::Path& config_file) {
  const Config config = Config::load(config_file);
  if (const auto warning = proxy_warning()) spdlog::warn("{}", *warning);
  catch_stop_signals();
  const Gateway gateway(config);
  spdlog::info("the API is at {}", gateway.url());
  spdlog::info("the console is at {}/console/", gateway.url());
  if (!os::environment_variable("DEPOSITD_ADMIN_KEY")) {
    spdlog::info("its key is in {}", (config.data_dir / "admin.key").string());
  }
  while (!wait_for_stop(std::chrono::hours(1))) {
  }
  spdlog::info("stopping");
  return 0;
}

}  // namespace depositd::cli
