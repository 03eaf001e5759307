#pragma once

#include <format>
#include <functional>
#include <future>
#include <string>
#include <vector>

#include "actors/pipeline.hpp"
#include "api/access/keyring.hpp"
#include "api/input.hpp"
#include "core/refusal.hpp"
#include "store/listing.hpp"

namespace depositd::api {

/// The actions that only `depositd sandbox` offers. Each method takes a request's body, and returns
/// the reply.
class Sandbox {
public:
  virtual ~Sandbox() = default;

  /// A doomed payment is dropped by a reorg before it is final.
  virtual JsonObject pay(const Input& body, bool will_be_reorged) = 0;
  virtual JsonObject break_provider(const Input& body) = 0;
};

/// The parts of the gateway that the routes use.
struct Backend {
  const Config& config;
  const SecretBox& secrets;
  Pipeline& pipeline;
  Keyring& keyring;
  /// The base URL at which payers reach the checkout page. The URL is known once the listeners are
  /// open.
  std::shared_future<std::string> checkout_base;
  Sandbox* sandbox = nullptr;
};

/// One authorized request. The request's handler runs in one transaction, which is rolled back if
/// the handler throws.
struct Call : Backend {
  const net::Request& request;
  net::Target target;
  const Caller& caller;
  /// The segment of the request's path that matched `{}` in the route's path.
  std::string id_text;
  Time now;
  /// Null for a route that does not use the store.
  store::Transaction* transaction = nullptr;
  /// These steps run after the commit and before the reply is sent.
  std::vector<std::function<void()>> follow_ups;
  Json body_value;
  /// The details to write in the audit log. The audit log never holds a request's body.
  std::optional<std::string> log_detail;

  store::Transaction& store() const { return *transaction; }

  /// After the commit, the first function tells this process's actors about a change, and the
  /// second tells them about new events. Other processes find changes and events in the store.
  void poll_store_after_commit();
  void notify_after_commit();

  /// The JSON body, which may have only these fields.
  Input body(std::initializer_list<std::string_view> fields);

  /// Throws Refusal if the path has no id of this kind.
  template <class Prefix>
  RecordId<Prefix> id(std::string_view what) const {
    if (const auto parsed = parse_id<Prefix>(id_text)) return *parsed;
    throw not_found(what);
  }

  std::optional<std::string> parameter(std::string_view name) const;

  /// Passes a query parameter to `read`, and adds the parameter's name to any InputError.
  template <class Read>
  auto parameter(std::string_view name, Read read) const {
    const std::optional<std::string> text = parameter(name);
    try {
      return text ? std::optional(read(*text)) : std::nullopt;
    } catch (const InputError& error) {
      throw InputError("{}: {}", name, error.what());
    }
  }

  /// Returns the chain that the `chain` parameter names, or null if there is no such parameter.
  const ChainConfig* chain_parameter() const;
  /// Returns the network of the chain that the `chain` parameter names.
  std::optional<std::string> network_parameter() const;
  /// These two functions parse the value in the format of the named chain. If no chain is named,
  /// the format of any configured chain is accepted.
  std::optional<Address> address_parameter() const;
  std::optional<TxHash> tx_hash_parameter() const;
  /// The events of the deposit that `deposit_id` names.
  std::optional<std::vector<EventId>> deposit_events_parameter() const;

  /// Returns the chain NAME in `/v1/chains/NAME/…`. Throws Refusal if it is not configured.
  const ChainConfig& chain_in_path() const;

  store::Paging paging() const;
};

/// These two functions throw InputError.
Time read_time(std::string_view text);
/// The result refers to `config`, and so outlives `name`.
[[gnu::no_dangling]] const ChainConfig& read_chain(const Input& name, const Config& config);

/// Parses an address or a hash in the format of `chain`. If `chain` is null, uses the first
/// configured chain that accepts the text.
template <class Value>
Value read_on_any(Value (Family::*parse)(std::string_view) const, std::string_view text,
                  const ChainConfig* chain, const Config& config) {
  if (chain != nullptr) return (chain->family().*parse)(text);
  std::string causes;
  for (const ChainConfig& candidate : config.chains) {
    try {
      return (candidate.family().*parse)(text);
    } catch (const InputError& error) {
      if (!contains_any(causes, {error.what()}))
        causes += std::format("{}{}", causes.empty() ? "" : "; ", error.what());
    }
  }
  throw InputError("{}", causes);
}

template <class Prefix>
RecordId<Prefix> read_id(std::string_view text) {
  if (const auto id = parse_id<Prefix>(text)) return *id;
  throw InputError(R"("{}" is not an id that starts with {})", excerpt(text), Prefix::text);
}

/// Returns the value, or throws a "not found" Refusal if there is none.
template <class T>
T found(std::optional<T> value, std::string_view what) {
  if (!value) throw not_found(what);
  return std::move(*value);
}

net::Response json_reply(const Json& body, int status = 200);

template <class Item, class Show>
JsonObject list_json(const store::Page<Item>& page, Show show) {
  JsonArray items;
  for (const Item& item : page.items) {
    items.emplace_back(show(item));
  }
  return Fields()
      .put("items", std::move(items))
      .put("has_more", page.has_more)
      .add("total", page.total)
      .take();
}

template <class Item, class Show>
net::Response list_reply(const store::Page<Item>& page, Show show) {
  return json_reply(list_json(page, show));
}

}  // namespace depositd::api
