#include "config/setting.hpp"

#include <algorithm>
#include <format>

#include "codec/text.hpp"
#include "os/environment.hpp"

namespace depositd {

toml::table Setting::parse_file(std::string_view text, const std::string& name) {
  try {
    return toml::parse(text, name);
  } catch (const toml::parse_error& error) {
    throw InputError("{} line {}: not valid TOML in UTF-8: {}", name, error.source().begin.line,
                     excerpt(error.description(), 200));
  }
}

Setting Setting::operator[](std::string_view key) const {
  Setting member;
  member.node_ = table() == nullptr ? nullptr : table()->get(key);
  member.nearest_node_ = member ? member.node_ : nearest_node_;
  member.name_ = key;
  member.path_ = path_ + (path_.empty() ? "" : ".") + excerpt(key);
  return member;
}

void Setting::allow_only(const std::vector<std::string_view>& keys) const {
  for (const Setting& member : members()) {
    if (!std::ranges::contains(keys, member.name())) {
      member.fail(std::format("unknown key; those here are {}", join(keys, ", ")));
    }
  }
}

std::vector<Setting> Setting::members() const {
  std::vector<Setting> members;
  if (table() == nullptr) return members;
  for (const auto& [key, value] : *table()) {
    members.push_back((*this)[key.str()]);
  }
  std::ranges::sort(members, [](const Setting& left, const Setting& right) {
    return left.node_->source().begin < right.node_->source().begin;
  });
  return members;
}

std::vector<Setting> Setting::items() const {
  std::vector<Setting> items;
  if (node_ == nullptr) return items;
  if (!node_->is_array()) fail("must be a list in [brackets]");
  for (const toml::node& node : *node_->as_array()) {
    Setting item;
    item.node_ = item.nearest_node_ = &node;
    item.path_ = std::format("{}[{}]", path_, items.size());
    items.push_back(std::move(item));
  }
  return items;
}

std::string Setting::verbatim() const {
  if (required().is_table()) fail(R"(must be text; a key with a dot needs quotes, as in "USDC.e")");
  if (!node_->is_string()) fail(R"(must be text in "quotes")");
  return node_->as_string()->get();
}

std::string Setting::text() const {
  std::string text = verbatim();
  for (std::size_t start = 0; (start = text.find("${", start)) != std::string::npos;) {
    const std::size_t end = text.find('}', start);
    if (end == std::string::npos) fail("has a ${ with no }");
    const std::string name = text.substr(start + 2, end - start - 2);
    const auto value = os::environment_variable(name);
    if (!value) fail(std::format("the environment variable {} is not set", excerpt(name)));
    text.replace(start, end + 1 - start, *value);
    start += value->size();
  }
  return std::string(trim(text));
}

std::string Setting::digits() const {
  return required().is_integer() ? std::to_string(node_->as_integer()->get()) : text();
}

bool Setting::flag() const {
  if (!required().is_boolean()) fail("must be true or false");
  return node_->as_boolean()->get();
}

std::int64_t Setting::integer(std::int64_t min, std::int64_t max) const {
  const auto value = required().value_exact<std::int64_t>();
  if (!value || *value < min || *value > max) {
    fail(std::format("must be a whole number from {} to {}", min, max));
  }
  return *value;
}

double Setting::number(double min, double max) const {
  const auto value = required().value<double>();
  const bool fits = value && *value >= min && *value <= max;
  if (!fits) fail(std::format("must be a number from {} to {}", min, max));
  return *value;
}

Duration Setting::duration(Duration min, Duration max) const {
  const auto value = required().is_string() ? parse_duration(text()) : std::nullopt;
  if (!value) fail(R"(must be a time such as "500ms", "30s", "5m", "2h" or "1d")");
  if (*value < min || *value > max) {
    fail(std::format("must be from {}ms to {}s", min.count(), max.count() / 1000));
  }
  return *value;
}

void Setting::fail(std::string_view problem) const {
  const toml::source_region& source = nearest_node_->source();
  throw InputError("{} line {}: {}: {}", source.path ? *source.path : "", source.begin.line, path_,
                   problem);
}

const toml::node& Setting::required() const {
  if (node_ == nullptr) fail("is required");
  return *node_;
}

const toml::table* Setting::table() const {
  if (node_ != nullptr && !node_->is_table()) fail("must be a table of keys");
  return node_ == nullptr ? nullptr : node_->as_table();
}

}  // namespace depositd
