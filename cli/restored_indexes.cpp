#include "cli/restored_indexes.hpp"

#include <algorithm>
#include <limits>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "api/input.hpp"

namespace depositd::cli {
namespace {

constexpr const char* indexes_name = "restored-indexes.json";

}  // namespace

RestoredIndexes::RestoredIndexes(std::vector<os::Path> folders) : folders_(std::move(folders)) {
  for (const os::Path& folder : folders_) {
    const os::Path file = folder / indexes_name;
    if (!exists(file)) continue;
    boost::json::error_code not_json;
    const Json json = boost::json::parse(os::read_file(file, 65536), not_json);
    if (not_json) throw InputError("{} is damaged", file.string());
    const api::Input indexes(json, file.string() + ": ");
    for (const auto& entry : indexes.object()) {
      raise(entry.key(), static_cast<std::uint32_t>(indexes[entry.key()].integer(
                             0, std::numeric_limits<std::int32_t>::max())));
    }
  }
}

std::uint32_t RestoredIndexes::of(const std::string& wallet) const {
  const auto found = indexes_.find(wallet);
  return found == indexes_.end() ? 0 : found->second;
}

void RestoredIndexes::raise(const std::string& wallet, std::uint32_t index) {
  indexes_[wallet] = std::max(of(wallet), index);
}

std::vector<std::string> RestoredIndexes::save() const {
  if (indexes_.empty()) return {};
  const std::string text =
      boost::json::serialize(JsonObject(indexes_.begin(), indexes_.end())) + '\n';
  std::vector<std::string> failures;
  for (const os::Path& folder : folders_) {
    try {
      os::replace_private_file(folder / indexes_name, text);
    } catch (const InputError& error) {
      failures.emplace_back(error.what());
    }
  }
  return failures;
}

}  // namespace depositd::cli
