#pragma once

#include <string>
#include <string_view>

namespace depositd::net {

/// Throws if the data is broken, cut short, or larger than `max_size` when unpacked.
std::string gunzip(std::string_view packed, std::size_t max_size);

}  // namespace depositd::net
