#pragma once

#include <functional>
#include <memory>

#include "core/exceptions/exception.hpp"
#include "core/orders/matching.hpp"
#include "core/scan/chain_status.hpp"
#include "events/json.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/node.hpp"
#include "store/webhooks/endpoints.hpp"
#include "tests/support/samples.hpp"
#include "workflows/orders/orders.hpp"

namespace depositd::test {

/// The real actors on CAF's test scheduler, with a real store, a simulated chain and a virtual
/// clock. Nothing happens except within `run`.
class World {
public:
  struct Setup {
    std::string chain = "polygon";
    std::string assets = R"(["USDC", "POL"])";
    /// Extra TOML for the chain's table.
    std::string more;
    int providers = 1;
    int qps = 1000;
    /// Settings with dotted keys. If they set any `keystore.path`, the world uses a keystore made
    /// from the test phrase.
    std::string settings = wallets;
    /// Each provider serves its own `view` in place of the chain.
    bool has_views = false;
    Duration poll_every = 50ms;
    /// The clock's step.
    Duration tick = 2ms;
    /// Extra TOML for each provider's table. The text must start with a comma.
    std::string provider_settings;
  };

  struct Sent {
    Time time;
    net::Request request;
  };

  /// A receiver returns nothing to leave a request unanswered until the request times out.
  using Receiver = std::function<std::optional<net::Response>(const net::Request&)>;

  /// With `is_started`, the constructor starts the actors and lets the scan reach the head.
  explicit World(const Setup& setup, bool is_started = true);
  World() : World(Setup()) {}
  ~World();

  void start();
  /// Stops the actors in the middle of their work, as a crash does.
  void stop();
  /// Starts again with other settings, on the same store and providers.
  void restart(const Setup& setup);
  void back_up();
  /// Replaces the store with the backup, and starts again. The clock first catches up with the
  /// chain.
  void restore();
  /// Gives the payout signer an empty record, as on a new machine. The actors must be stopped.
  void lose_signing_record();
  const os::Path& data_dir() const;
  void run(Duration time = 500ms);
  /// Lets time pass, and then handles only the given number of messages.
  void run_partly(Duration time, std::size_t messages);
  /// Sets how long each reply of the provider takes. If the latency exceeds the time-out, no reply
  /// arrives.
  void set_latency(int provider, Duration latency);

  const Config& config() const;
  sandbox::Chain& chain();
  sandbox::Chain& view(int provider);
  sandbox::Node& node(int provider = 0);
  store::Connection& store();
  Time now() const;
  /// Moves the wall clock. As in a real clock jump, the actors' timers are not affected.
  void jump_clock(Duration step);
  ChainStatus status();
  void set_store_down(bool is_down);
  /// How many transactions the actors have tried.
  std::size_t store_calls() const;
  /// While the store is stalled, transactions wait.
  void set_store_stalled(bool is_stalled);

  Address address_of(const std::string& user);
  /// Returns an address that is valid on the world's chain.
  Address sample(int number) const;
  void watch_event(const Address& contract, const std::string& signature,
                   const std::string& filters = "{}");

  /// The payment is in the first asset, unless `asset` names another asset.
  sandbox::Payment payment(const Address& to, std::string_view amount,
                           std::string_view asset = "") const;
  sandbox::Payment pay(const Address& to, std::string_view amount, std::string_view asset = "");
  void mine(BlockCount count = 1);
  void finalize();

  /// An order for the first asset, which expires `life` after the chain's newest block.
  OrderRequest order_request(const std::string& amount, Duration life = 1000s);
  Order place(const OrderRequest& request);
  Order order(const std::string& amount, Duration life = 1000s) {
    return place(order_request(amount, life));
  }
  sandbox::Payment pay(const Order& order) {
    return pay(order.instructions[0].address, order.amount);
  }
  void cancel(const Order& order);
  Order reloaded(const Order& order);
  void import_pool(AddressMode mode, const std::vector<Address>& addresses);
  /// Returns the open exceptions, oldest first.
  std::vector<Exception> exceptions();
  Texts exception_kinds();
  Exception resolve(const Exception& exception, const ExceptionStep& step);
  Exception complain(const TxHash& tx_hash);
  /// Returns the deposits, oldest first.
  std::vector<Deposit> deposits();

  /// Each stored event, as its type and amount.
  Texts timeline();
  /// The data of the stored events of one type.
  std::vector<Json> events(std::string_view type);
  /// Returns the complete events that follow the event with this id.
  std::vector<Json> events_after(const std::optional<std::string>& id);
  /// The kinds of the open alerts, sorted.
  Texts alerts();
  void disable_provider(const std::string& name);
  void rescan(BlockHeight first, BlockHeight last);
  /// Makes a report that covers all time so far, and returns the report's result.
  Json reconcile(const std::function<void()>& meanwhile = [] {});
  /// Tells the actors about a change, as the API would.
  void announce(std::string_view topic);
  /// The amounts of the credit events, sorted.
  Texts credits();

  store::Endpoint add_endpoint(Receiver receiver, Texts enabled_events = {});
  void endpoints_changed();
  const std::vector<Sent>& provider_calls(int provider = 0) const;
  const std::vector<Sent>& webhooks(const store::Endpoint& endpoint) const;

private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

/// A fault that replaces the response to each request that contains `phrase`.
sandbox::Node::Fault answer_with(std::string phrase, std::string body, int status = 200);

/// Counts the calls to the first provider that contain `phrase`.
std::size_t calls_with(const World& world, std::string_view phrase);

}  // namespace depositd::test
