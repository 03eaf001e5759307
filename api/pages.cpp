#include "api/pages.hpp"

#include <algorithm>
#include <array>
#include <format>

namespace depositd::api {
namespace {

struct Page {
  std::string_view path;
  std::string_view type;
  std::string_view body;
};

/// web/build.js writes these.
constexpr auto pages = std::to_array<Page>({
#include "pages.inc"
});

}  // namespace

std::optional<net::Response> find_page(const net::Request& request) {
  if (request.method != "GET" && request.method != "HEAD") return std::nullopt;
  const std::string_view path =
      std::string_view(request.target).substr(0, request.target.find('?'));
  if (path == "/" || path == "/console") return net::Response{302, {{"Location", "console/"}}};
  if (path == "/docs") return net::Response{302, {{"Location", "docs/"}}};
  const auto* const page = std::ranges::find(pages, path, &Page::path);
  if (page == pages.end()) return std::nullopt;
  return guarded(file_reply(page->type, page->body));
}

std::string_view openapi_document() {
  return std::ranges::find(pages, "/openapi.json", &Page::path)->body;
}

net::Response file_reply(std::string_view type, std::string_view body, int status) {
  return {status, {{"Content-Type", std::format("{}; charset=utf-8", type)}}, std::string(body)};
}

net::Response guarded(net::Response response) {
  response.headers.insert(
      response.headers.end(),
      {{"Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "object-src 'none'; require-trusted-types-for 'script'"},
       {"Referrer-Policy", "no-referrer"},
       {"X-Content-Type-Options", "nosniff"},
       {"X-Robots-Tag", "noindex"},
       {"Cache-Control", "no-store"}});
  return response;
}

}  // namespace depositd::api
