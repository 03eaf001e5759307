#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <toml++/toml.h>

#include "codec/input_error.hpp"
#include "codec/time.hpp"

namespace depositd {

/// A place in a TOML file, which may be empty. Each accessor checks the value, and throws an
/// InputError that names the file, the line and the key. Only `config/` includes this.
class Setting {
public:
  /// Nothing at all.
  Setting() = default;
  /// The table must outlive every setting that is taken from it.
  explicit Setting(const toml::table& root) : node_(&root), place_(&root) {}

  static toml::table parse_file(std::string_view text, const std::string& name);

  explicit operator bool() const { return node_ != nullptr; }
  Setting operator[](std::string_view key) const;

  /// This if it is set, and otherwise `fallback` if that is.
  Setting or_else(const Setting& fallback) const {
    return node_ == nullptr && fallback ? fallback : *this;
  }

  /// The last part of the key.
  const std::string& name() const { return name_; }

  /// Refuses any other key in this table.
  void allow_only(const std::vector<std::string_view>& keys) const;

  /// These give nothing for a place that is empty. Members come in the file's order.
  std::vector<Setting> members() const;
  std::vector<Setting> items() const;

  std::string verbatim() const;
  /// With each `${NAME}` replaced from the environment.
  std::string text() const;
  /// Text, or the digits of a whole number.
  std::string digits() const;
  bool flag() const;
  std::int64_t integer(std::int64_t min, std::int64_t max) const;
  double number(double min, double max) const;
  Duration duration(Duration min, Duration max) const;

  /// Calls `action`, and adds this place to any InputError from it.
  template <class Action>
  auto with_context(Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// Gives the text to `read`.
  template <class Read>
  auto parse(Read read) const {
    const std::string value = text();
    return with_context([&] { return read(value); });
  }

  [[noreturn]] void fail(std::string_view problem) const;

private:
  const toml::node& required() const;
  const toml::table* table() const;

  const toml::node* node_ = nullptr;
  /// The node, or else the nearest one that holds this place.
  const toml::node* place_ = nullptr;
  std::string path_;
  std::string name_;
};

}  // namespace depositd
