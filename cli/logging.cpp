#include "cli/logging.hpp"

#include <memory>

#include <unistd.h>

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "events/json.hpp"

namespace depositd::cli {
namespace {

class QuotedMessage final : public spdlog::custom_flag_formatter {
public:
  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    line.append(boost::json::serialize(
        boost::json::string_view(entry.payload.data(), entry.payload.size())));
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<QuotedMessage>();
  }
};

}  // namespace

void start_logging() {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<QuotedMessage>('q').set_pattern(
      isatty(STDERR_FILENO) != 0 ? "%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v"
                                 : R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%q})");
  spdlog::set_default_logger(spdlog::stderr_color_mt("depositd"));
  spdlog::set_formatter(std::move(formatter));
}

}  // namespace depositd::cli
