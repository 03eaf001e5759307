#pragma once

#include <vector>

#include "chains/family.hpp"

namespace depositd::abi {

// Solidity's event signatures, as EVM and TRON contracts have them.

/// An argument, a member of a tuple, or the element of an array.
struct Parameter {
  enum class Kind {
    unsigned_number,
    signed_number,
    address,
    boolean,
    fixed_bytes,
    bytes,
    text,
    array,
    tuple
  };

  Kind kind = Kind::tuple;
  /// As it stands in the text whose hash is the topic.
  std::string type;
  /// The bytes of a number or of `fixed_bytes`, or the length of an array, which is zero if it
  /// varies.
  std::size_t size = 0;
  /// A tuple's members, or an array's one element.
  std::vector<Parameter> parts;
  /// It may be empty.
  std::string name;
  bool is_indexed = false;

  /// Its content is elsewhere, and it holds the offset.
  bool is_dynamic = false;
  /// How much it takes where it stands.
  std::size_t head_bytes = 32;
};

struct EventSignature {
  std::string name;
  std::vector<Parameter> parameters;
  Word topic{};

  /// Takes such as "Swap(address indexed sender, (uint128 low, int24[] ticks) range)". Throws
  /// InputError.
  static EventSignature parse(std::string_view text);
};

/// The topic that an indexed argument has when it is `value`. Throws InputError.
Word topic_for(const Parameter& parameter, std::string_view value, const Family& family);

}  // namespace depositd::abi
