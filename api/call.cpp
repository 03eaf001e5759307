#include "api/call.hpp"

#include "events/json_text.hpp"
#include "workflows/deposits/timeline.hpp"

namespace depositd::api {
namespace {

auto number_from(std::int64_t min, std::int64_t max) {
  return [=](std::string_view text) {
    const auto number = parse_integer(text);
    if (!number || *number < min || *number > max) {
      throw InputError("must be a whole number from {} to {}", min, max);
    }
    return *number;
  };
}

}  // namespace

void Call::poll_store_after_commit() {
  follow_ups.emplace_back([this] { pipeline.poll_store(); });
}

void Call::notify_after_commit() {
  follow_ups.emplace_back([this] { pipeline.wake_notifiers(); });
}

Input Call::body(std::initializer_list<std::string_view> fields) {
  body_value = parse_json(request.body);
  return Input(body_value).allow_only(fields);
}

std::optional<std::string> Call::parameter(std::string_view name) const {
  std::optional<std::string> value;
  for (const auto& [key, text] : target.parameters) {
    if (key != name) continue;
    if (value) throw InputError("{}: is given twice", name);
    value = text;
  }
  return value;
}

const ChainConfig* Call::chain_parameter() const {
  return parameter("chain", [&](std::string_view name) { return &config.chain(name); })
      .value_or(nullptr);
}

std::optional<std::string> Call::network_parameter() const {
  return parameter("chain",
                   [&](std::string_view name) { return config.chain(name).network.key(); });
}

std::optional<Address> Call::address_parameter() const {
  return parameter("address", [&](std::string_view text) {
    return read_on_any(&Family::parse_address, text, chain_parameter(), config);
  });
}

std::optional<TxHash> Call::tx_hash_parameter() const {
  return parameter("tx_hash", [&](std::string_view text) {
    return read_on_any(&Family::parse_tx_hash, text, chain_parameter(), config);
  });
}

std::optional<std::vector<EventId>> Call::deposit_events_parameter() const {
  return parameter("deposit_id", [&](std::string_view text) {
    return timeline_event_ids(store(), read_id<DepositPrefix>(text));
  });
}

const ChainConfig& Call::chain_in_path() const {
  try {
    return config.chain(target.segments.at(2));
  } catch (const InputError&) {
    throw not_found("chain");
  }
}

store::Paging Call::paging() const {
  store::Paging paging;
  paging.limit = parameter("limit", number_from(1, 1000)).value_or(paging.limit);
  paging.offset = parameter("offset", number_from(0, 1'000'000'000)).value_or(0);
  // A client that has not yet read any page often sends an empty cursor.
  if (const auto after = parameter("after"); after != "") paging.after = after;
  return paging;
}

Time read_time(std::string_view text) {
  if (const auto time = parse_time(text)) return *time;
  throw InputError(R"("{}" is not a time such as 2027-01-02T10:00:00Z)", excerpt(text));
}

const ChainConfig& read_chain(const Input& name, const Config& config) {
  return name.parse([&](std::string_view text) -> auto& { return config.chain(trim(text)); });
}

net::Response json_reply(const Json& body, int status) {
  return {status, {{"Content-Type", "application/json"}}, write_json(body)};
}

}  // namespace depositd::api
