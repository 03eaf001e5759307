#include "events/contract_event.hpp"

#include "events/arguments.hpp"

namespace depositd {

std::string contract_event_details(const WatchId& watch, const abi::EventSignature& signature,
                                   const ContractLog& log, std::string_view chain,
                                   const Family& family) {
  std::vector<std::string> topics;
  topics.reserve(log.topics.size());
  for (const Word& topic : log.topics) {
    topics.push_back("0x" + to_hex(bytes_of(topic)));
  }
  std::optional<JsonObject> arguments = decode_arguments(signature, log, family);
  return boost::json::serialize(Fields(12)
                                    .add("watch_id", watch)
                                    .add("chain", chain)
                                    .add("contract", family.format_address(log.contract))
                                    .add("event", signature.name)
                                    .put("args", arguments ? Json(std::move(*arguments)) : Json())
                                    .add("topics", topics)
                                    .add("data", "0x" + to_hex(log.data))
                                    .add("tx_hash", family.format_hash(log.tx_hash.bytes()))
                                    .add("event_index", log.index)
                                    .add("block_number", log.block.height)
                                    .add("block_hash", family.format_hash(log.block.hash.bytes()))
                                    .add("block_time", log.block_time)
                                    .take());
}

Event make_contract_event(const ContractEvent& contract_event, Time now) {
  JsonObject data = Fields(16).add_shown(contract_event).take();
  const Json details = parse_stored(contract_event.details);
  data.insert(details.as_object().begin(), details.as_object().end());
  return make_event(event_id(contract_event), EventType::contract_event, now, std::move(data));
}

}  // namespace depositd
