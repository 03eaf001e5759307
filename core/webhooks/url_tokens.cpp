#include "core/webhooks/url_tokens.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

namespace depositd {

std::vector<std::string> find_url_tokens(std::string_view url) {
  constexpr std::size_t min_token_size = 8;
  const std::size_t start = url.find_first_of("/?", url.find("//") + 2);
  if (start == std::string_view::npos) return {};
  const std::string_view target = url.substr(start);

  std::vector<std::string> tokens;
  if (target.contains('?')) tokens.emplace_back(target.substr(target.find('?') + 1));
  const auto is_same_part = [](char left, char right) {
    constexpr std::string_view separators = "/?&=;:#";
    return !separators.contains(left) && !separators.contains(right);
  };
  for (const auto part : target | std::views::chunk_by(is_same_part)) {
    tokens.emplace_back(part.begin(), part.end());
  }
  std::erase_if(tokens, [](const std::string& token) { return token.size() < min_token_size; });
  std::ranges::sort(tokens, std::greater(), &std::string::size);
  return tokens;
}

std::string hide_tokens(std::string text, const std::vector<std::string>& tokens) {
  constexpr std::string_view mask = "***";
  for (const std::string& token : tokens) {
    for (std::size_t place = text.find(token); place != std::string::npos;
         place = text.find(token, place + mask.size())) {
      text.replace(place, token.size(), mask);
    }
  }
  return text;
}

}  // namespace depositd
