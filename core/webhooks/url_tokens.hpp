#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace depositd {

/// The parts of a URL's path and query that are long enough to be a token, the longest first.
std::vector<std::string> find_url_tokens(std::string_view url);

/// A receiver's error page often quotes the URL that was asked for, so its text is stored like
/// this.
std::string hide_tokens(std::string text, const std::vector<std::string>& tokens);

}  // namespace depositd
