#pragma once

#include "chains/family.hpp"

namespace depositd::tron {

/// TRON, through java-tron's HTTP API. Addresses are held without their leading 0x41.
const Family& family();

}  // namespace depositd::tron
