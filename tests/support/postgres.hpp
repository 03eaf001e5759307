#pragma once

#include <string>

namespace depositd::test {

/// The URL of an empty schema, on a real server that all tests share.
std::string fresh_store();

}  // namespace depositd::test
