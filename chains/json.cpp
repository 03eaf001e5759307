#include "chains/json.hpp"

namespace depositd::json {

simdjson::ondemand::parser& thread_parser() {
  // This depth fits the deepest call trace, in which each frame takes two JSON levels.
  constexpr std::size_t max_depth = 2400;
  thread_local simdjson::ondemand::parser parser;
  if (parser.max_depth() != max_depth && parser.allocate(4096, max_depth) != simdjson::SUCCESS)
    throw std::bad_alloc();
  return parser;
}

}  // namespace depositd::json
