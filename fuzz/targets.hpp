#pragma once

#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/input_error.hpp"
#include "config/config.hpp"

namespace depositd::fuzz {

/// `run` may throw only what its decoders promise to. The seeds are valid inputs to start from.
struct Target {
  std::function<void(std::string_view)> run;
  std::vector<std::string> seeds;
};

// Each is defined in the file of its name.
Target addresses();
Target amounts();
Target requests();
/// A family's reader, on a simulated node whose one reply is the input.
Target replies(const ChainConfig& chain);

/// One chain of each family, named by its preset.
const Config& sample_config();

inline void require(bool holds) {
  if (!holds) std::abort();
}

template <class Action>
void allow_refusal(Action action) {
  try {
    action();
  } catch (const InputError&) {
    // Bad input, named as such.
  }
}

}  // namespace depositd::fuzz
