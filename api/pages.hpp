#pragma once

#include <optional>

#include "net/http.hpp"

namespace depositd::api {

/// Finds a file of the console or of the API reference, or the OpenAPI document. These files are
/// built into the program and need no key.
std::optional<net::Response> find_page(const net::Request& request);

std::string_view openapi_document();

net::Response file_reply(std::string_view type, std::string_view body, int status = 200);

/// Adds the headers that keep a page from loading anything from elsewhere, being framed, or leaking
/// its URL.
net::Response guarded(net::Response response);

}  // namespace depositd::api
