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

/// A key or list item in a TOML file, which may be unset. Each accessor checks the value, and
/// throws an InputError that names the file, the line and the key. Only `config/` includes this
/// header.
class Setting {
public:
  /// Makes an unset setting that belongs to no file.
  Setting() = default;
  /// The table must outlive every setting that is taken from it.
  explicit Setting(const toml::table& root) : node_(&root), nearest_node_(&root) {}

  static toml::table parse_file(std::string_view text, const std::string& name);

  explicit operator bool() const { return node_ != nullptr; }
  bool is_table() const { return node_ != nullptr && node_->is_table(); }
  Setting operator[](std::string_view key) const;

  /// Returns `fallback` if this setting is unset and `fallback` is set. Otherwise returns this
  /// setting.
  Setting or_else(const Setting& fallback) const {
    return node_ == nullptr && fallback ? fallback : *this;
  }

  /// The last part of the key.
  const std::string& name() const { return name_; }

  /// Throws if this table has a key that is not in `keys`.
  void allow_only(const std::vector<std::string_view>& keys) const;

  /// `members` and `items` return an empty list for an unset setting. Members come in the file's
  /// order.
  std::vector<Setting> members() const;
  std::vector<Setting> items() const;

  std::string verbatim() const;
  /// Returns the text, with each `${NAME}` replaced by that environment variable.
  std::string text() const;
  /// Like `text`, but also accepts an integer and returns its digits.
  std::string digits() const;
  bool flag() const;
  std::int64_t integer(std::int64_t min, std::int64_t max) const;
  double number(double min, double max) const;
  Duration duration(Duration min, Duration max) const;

  /// Calls `action`, and adds this setting's file, line and key to any InputError that `action`
  /// throws.
  template <class Action>
  auto with_context(Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  /// Calls `read` with the setting's text, as in `with_context`.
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
  /// The node whose line is named in errors: `node_`, or the nearest enclosing node if the setting
  /// is unset.
  const toml::node* nearest_node_ = nullptr;
  std::string path_;
  std::string name_;
};

}  // namespace depositd
