#pragma once

#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/input_error.hpp"
#include "config/config.hpp"

namespace depositd::fuzz {

/// `run` may throw only the exceptions that its decoders document. The seeds are valid inputs for
/// the fuzzer to start from.
struct Target {
  std::function<void(std::string_view)> run;
  std::vector<std::string> seeds;
};

// Each target is defined in the file that is named after it.
Target addresses();
Target amounts();
Target requests();
Target transactions();
/// Fuzzes a family's block reader or its sender. The input replaces one reply of a simulated node.
Target replies(const ChainConfig& chain, bool reads_for_sending);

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
    // InputError is the correct response to bad input.
  }
}

}  // namespace depositd::fuzz
