#include "actors/health.hpp"

#include <spdlog/spdlog.h>

namespace depositd {

void Health::see(const Trouble& trouble) {
  const std::pair key(trouble.part, trouble.number);
  const std::string subject =
      trouble.part == Trouble::Part::provider
          ? fmt::format("{}: provider {}", config_.name, config_.providers[trouble.number].name)
          : config_.name;
  if (trouble.text.empty()) {
    if (const auto past = troubles_.extract(key)) {
      spdlog::info("{}: recovered from: {}", subject, past.mapped().text);
    }
  } else if (const bool is_new = troubles_.insert_or_assign(key, trouble).second;
             is_new || trouble.halts) {
    spdlog::log(trouble.halts ? spdlog::level::err : spdlog::level::warn, "{}: {}", subject,
                trouble.text);
  }
}

void Health::forget_troubles() {
  std::erase_if(troubles_,
                [](const auto& entry) { return entry.second.part != Trouble::Part::pipeline; });
}

ChainStatus Health::status() const {
  ChainStatus status{.chain = config_.name, .position = committed_.value_or(Position{})};
  // Until the providers answer, the stored head could pass for being up to date.
  status.position.head = head_.value_or(BlockHeight());
  const BlockCount slack = std::max<BlockCount>(
      2, (std::chrono::seconds(10) + config_.poll_every) / config_.network.block_time);
  if (head_ && committed_ && committed_->scanned + config_.safe_gap + slack >= *head_) {
    status.state = ChainState::live;
  }
  for (const ProviderConfig& provider : config_.providers) {
    status.providers.push_back({provider.name});
  }
  for (const auto& [key, trouble] : troubles_) {
    if (trouble.part == Trouble::Part::provider) {
      status.providers[trouble.number].trouble = trouble.text;
    } else if (status.reason.empty() || trouble.halts) {
      status.state = trouble.halts ? ChainState::halted : ChainState::degraded;
      status.reason = trouble.text;
    }
  }
  return status;
}

}  // namespace depositd
