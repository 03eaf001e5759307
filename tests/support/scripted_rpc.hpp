#pragma once

#include <algorithm>
#include <format>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "chains/rpc.hpp"

namespace depositd::test {

/// A JSON-RPC node that immediately returns the replies that a test has written.
class ScriptedRpc final : public Rpc {
public:
  /// Answers each request that contains `phrase` with this JSON. Later rules override earlier
  /// rules.
  void answer(std::string phrase, std::string_view result) {
    rules_.emplace(rules_.begin(), std::move(phrase), std::format(R"({{"result":{}}})", result));
  }

  void refuse(std::string phrase, int code, std::string_view message) {
    rules_.emplace(rules_.begin(), std::move(phrase),
                   std::format(R"({{"error":{{"code":{},"message":"{}"}}}})", code, message));
  }

  Task<Reply> call(Query query) override {
    const auto rule = std::ranges::find_if(
        rules_, [&](const auto& one) { return query.body.contains(one.first); });
    if (rule == rules_.end()) throw std::logic_error("no reply is scripted for " + query.body);
    co_return Reply{200, rule->second};
  }

private:
  std::vector<std::pair<std::string, std::string>> rules_;
};

}  // namespace depositd::test
