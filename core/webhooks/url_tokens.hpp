#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace depositd {

/// Returns the parts of a URL's path and query that are long enough to be a secret token, longest
/// first.
std::vector<std::string> find_url_tokens(std::string_view url);

/// Replaces each token in the text with "***". A receiver's error page often quotes the requested
/// URL, so the page's text is masked before it is stored.
std::string hide_tokens(std::string text, const std::vector<std::string>& tokens);

}  // namespace depositd
