#pragma once

#include <vector>

#include "chains/family.hpp"

namespace depositd::abi {

// Parses Solidity event signatures, which EVM and TRON contracts both use.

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
  /// The canonical type name, as written in the signature that is hashed to make the topic.
  std::string type;
  /// For a number or `fixed_bytes`, the size in bytes. For an array, the length, or zero if the
  /// length varies.
  std::size_t size = 0;
  /// The members of a tuple, or the element type of an array.
  std::vector<Parameter> parts;
  /// The name is empty if the signature gives none.
  std::string name;
  bool is_indexed = false;

  /// True if the encoding holds an offset here, and the content at that offset.
  bool is_dynamic = false;
  /// The number of bytes that the parameter takes in the head (the fixed part) of the encoding.
  std::size_t head_bytes = 32;
};

struct EventSignature {
  std::string name;
  std::vector<Parameter> parameters;
  Word topic{};

  /// Parses text such as "Swap(address indexed sender, (uint128 low, int24[] ticks) range)". Throws
  /// InputError.
  static EventSignature parse(std::string_view text);
};

/// Returns the topic that a log has when the indexed argument equals `value`. Throws InputError.
Word topic_for(const Parameter& parameter, std::string_view value, const Family& family);

}  // namespace depositd::abi
