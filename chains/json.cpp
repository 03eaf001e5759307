#include "chains/json.hpp"

namespace depositd::json {

simdjson::ondemand::parser& thread_parser() {
  thread_local simdjson::ondemand::parser parser;
  return parser;
}

}  // namespace depositd::json
