#include "workflows/contract_events/watches.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "codec/hash.hpp"
#include "core/operations/restore.hpp"
#include "core/refusal.hpp"
#include "events/contract_event.hpp"
#include "store/operations/leases.hpp"

namespace depositd {
namespace {

constexpr std::size_t max_watches = 100;

Word filter_topic(const abi::Parameter& parameter, const Json& value, const Family& family) {
  if (!value.is_string() && !value.is_int64() && !value.is_bool())
    throw InputError("must be a string, or a list of them");
  return abi::topic_for(
      parameter,
      value.is_string() ? std::string(value.get_string()) : boost::json::serialize(value), family);
}

/// Applies status changes to contract events, and creates an event that reports each change.
class ContractEventChanges {
public:
  ContractEventChanges(std::vector<ContractEvent> stored, std::int64_t floor, Time now)
      : all_(std::move(stored)), floor_(floor), now_(now) {
    for (std::size_t place = 0; place < all_.size(); ++place) {
      places_[all_[place].id] = place;
    }
  }

  template <class Test>
  void end_detected(ContractEventStatus status, Test applies) {
    for (ContractEvent& one : all_) {
      if (one.status == ContractEventStatus::detected && applies(one.block)) enter(one, status);
    }
  }

  /// Returns the contract event if it is new or reverted. Returns null if it is already detected or
  /// finalized.
  ContractEvent* find_unseen(const ContractEventId& id) {
    const auto [place, is_new] = places_.emplace(id, all_.size());
    if (is_new) all_.push_back({id, ContractEventStatus::reverted, floor_});
    return all_[place->second].status == ContractEventStatus::reverted ? &all_[place->second]
                                                                       : nullptr;
  }

  void enter(ContractEvent& one, ContractEventStatus status) {
    one.status = status;
    ++one.sequence;
    changed_.insert(places_.at(one.id));
    events.push_back(make_contract_event(one, now_));
  }

  std::vector<ContractEvent> changed() const {
    std::vector<ContractEvent> list;
    list.reserve(changed_.size());
    for (const std::size_t place : changed_) {
      list.push_back(all_[place]);
    }
    return list;
  }

  std::vector<Event> events;

private:
  std::vector<ContractEvent> all_;
  std::int64_t floor_;
  Time now_;
  std::unordered_map<ContractEventId, std::size_t> places_;
  std::set<std::size_t> changed_;
};

}  // namespace

ContractWatch::ContractWatch(store::WatchRecord record, const Family& family)
    : record_(std::move(record)), signature_(abi::EventSignature::parse(record_.signature)) {
  JsonObject filters = parse_stored(record_.filters).as_object();
  std::size_t topic = 0;
  for (const abi::Parameter& parameter : signature_.parameters) {
    if (!parameter.is_indexed) continue;
    ++topic;
    const Json* const given = filters.if_contains(parameter.name);
    if (given == nullptr) continue;
    try {
      for (const Json& value : given->is_array() ? given->get_array() : JsonArray(1, *given)) {
        allowed_[topic].push_back(filter_topic(parameter, value, family));
      }
      if (!allowed_.contains(topic)) throw InputError("is empty, and would match nothing");
    } catch (const InputError& error) {
      throw InputError("filters.{}: {}", parameter.name, error.what());
    }
    filters.erase(parameter.name);
  }
  if (!filters.empty())
    throw InputError("filters.{}: is not an indexed argument", excerpt(filters.begin()->key()));
}

bool ContractWatch::matches(const ContractLog& log) const {
  return log.contract == record_.contract && log.topics.at(0) == signature_.topic &&
         std::ranges::all_of(allowed_, [&](const auto& filter) {
           return filter.first < log.topics.size() &&
                  std::ranges::count(filter.second, log.topics[filter.first]) > 0;
         });
}

store::WatchRecord add_watch(store::Transaction& transaction, const ChainConfig& chain,
                             store::WatchRecord watch, BlockHeight head) {
  const auto refuse = [](std::string_view reason) {
    throw Refusal(Refusal::Kind::conflict, "action_not_possible", "{}", reason);
  };
  if (!chain.family().traits().has_contract_logs)
    refuse("only EVM chains and TRON have contract events");
  watch.network = chain.network.key();
  watch.id = WatchId(derive_id({"watch", watch.network, watch.contract.bytes(),
                                sha256(watch.signature), sha256(watch.filters)}));
  const ContractWatch checked(watch, chain.family());

  const auto chain_record = store::lock_chain(transaction, watch.network);
  if (auto same = store::find_watch(transaction, watch.id)) return std::move(*same);
  if (store::load_watches(transaction, watch.network).size() == max_watches)
    refuse("a chain has at most 100 watches");
  watch.from_block = std::max(head, chain_record ? chain_record->position.scanned : head) + 1;
  store::insert_watch(transaction, watch);
  store::end_epoch(transaction, watch.network);
  store::announce(transaction, store::Topic::chain(watch.network));
  return store::find_watch(transaction, watch.id).value();
}

std::vector<Event> record_logs(store::Transaction& transaction, const ChainConfig& chain,
                               const store::ChainRecord& chain_record, const LogStep& step,
                               Time now) {
  if (!chain_record.has_watches) return {};
  const std::string network = chain.network.key();
  std::vector<ContractWatch> watches;
  if (!step.logs.empty()) {
    for (store::WatchRecord& record : store::load_watches(transaction, network)) {
      watches.emplace_back(std::move(record), chain.family());
    }
  }

  std::vector<std::pair<const ContractWatch*, const ContractLog*>> matches;
  std::vector<ContractEventId> ids;
  for (const ContractLog& log : step.logs) {
    for (const ContractWatch& watch : watches) {
      if (!watch.matches(log) || (log.block.height < watch.record().from_block && !step.looks_back))
        continue;
      matches.emplace_back(&watch, &log);
      ids.push_back(contract_event_id(watch.record().id, log));
    }
  }

  const BlockHeight finalized = chain_record.position.finalized;
  ContractEventChanges contract_events(
      store::load_contract_events(transaction, network, ids, finalized, step.ancestor),
      sequence_floor(chain_record.restore), now);
  contract_events.end_detected(ContractEventStatus::reverted, [&](BlockHeight block) {
    return step.ancestor && block > *step.ancestor;
  });
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ContractEvent* const unseen = contract_events.find_unseen(ids[i]);
    if (unseen == nullptr) continue;
    const auto [watch, log] = matches[i];
    unseen->block = log->block.height;
    unseen->details = contract_event_details(watch->record().id, watch->signature(), *log,
                                             chain.name, chain.family());
    contract_events.enter(*unseen, ContractEventStatus::detected);
  }
  contract_events.end_detected(ContractEventStatus::finalized,
                               [&](BlockHeight block) { return block <= finalized; });
  store::save_contract_events(transaction, network, contract_events.changed());
  return std::move(contract_events.events);
}

void remove_watch(store::Transaction& transaction, const store::WatchRecord& watch, Time now) {
  store::delete_watch(transaction, watch.id, now);
  store::announce(transaction, store::Topic::chain(watch.network));
}

}  // namespace depositd
