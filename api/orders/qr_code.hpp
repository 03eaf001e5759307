#pragma once

#include <string>

namespace depositd::api {

/// Returns an SVG image of a QR code that holds the text.
std::string qr_code_svg(const std::string& text);

}  // namespace depositd::api
