#pragma once

#include "chains/family.hpp"

namespace depositd::tron {

/// Returns the TRON family, which is read through java-tron's HTTP API. An Address holds the 20
/// bytes after the leading 0x41.
const Family& family();

}  // namespace depositd::tron
