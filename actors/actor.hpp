#pragma once

#include <list>
#include <map>
#include <memory>
#include <utility>

#include <caf/actor_system.hpp>
#include <caf/send.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <caf/typed_response_promise.hpp>

#include "actors/messages.hpp"
#include "actors/services.hpp"
#include "async/signal.hpp"

namespace depositd {

struct ActorStopped : std::runtime_error {
  ActorStopped() : std::runtime_error("an actor has stopped") {}
};

/// The base class of depositd's actors. It lets an actor await timers, other actors, HTTP calls and
/// the store as tasks. A task always resumes inside its own actor, so no scheduler thread waits and
/// no state is shared.
template <class Interface>
class Actor {
public:
  using Handle = Interface;
  using Self = Handle::pointer;
  using Behavior = Handle::behavior_type;
  using Instant = std::chrono::steady_clock::time_point;

  /// `role` and `chain` are the labels of the actor's metrics.
  Actor(Self self, Services& services, const std::string& role, const std::string& chain = "")
      : self_(self), services_(services), counts_(services.metrics->of_actor(role, chain)) {
    self_->set_down_handler([this](caf::down_msg& down) { on_down(down); });
    self_->set_exception_handler([this](std::exception_ptr& error) { return fail(error); });
  }

  /// Must be called before the derived class is destroyed, because the tasks refer to that object.
  void shut_down() {
    tasks_.clear();
    stop_children();
  }

  /// Sends a request to another actor and awaits the answer. Throws the exception that the other
  /// actor threw, or ActorStopped if the other actor has ended.
  template <class Other, class Request, class Result = Request::Result>
  Task<Result> ask(const Other& other, Request request) {
    const Promise<Result> promise;
    self_->request(other, caf::infinite, std::move(request))
        .then(
            [promise](const Answer<Result>& answer) { promise.settle(std::move(*answer.result)); },
            [promise](const caf::error& /*gone*/) { promise.settle(stopped()); });
    return promise.task();
  }

  void note_mailbox(std::size_t depth) {
    if (depth > counts_.mailbox_peak) counts_.mailbox_peak = depth;
  }

  Instant instant() const { return self_->clock().now(); }

protected:
  Handle handle() const { return Handle(self_); }
  Services& services() const { return services_; }

  /// Returns the handler that resumes waiting tasks. Every behaviour starts with this handler.
  static auto resumption() {
    return [](const Resume& resume) { resume.step(); };
  }

  template <class Other, class Message>
  void tell(const Other& other, Message message) {
    caf::anon_send(other, std::move(message));
  }

  /// Keeps a task running in the background. If the task throws, the actor ends and its supervisor
  /// receives the reason.
  void run(Task<> task) {
    tasks_.remove_if([](const Task<>& one) { return one.done(); });
    tasks_.push_back(guard(std::move(task)));
  }

  void quit() { self_->quit(); }

  /// Answers the current request with the task's result. A handler must return this method's
  /// result.
  template <class Result>
  auto answer(Task<Result> task) {
    auto promise = self_->template make_response_promise<Answer<Result>>();
    run(deliver(std::move(task), promise));
    return promise;
  }

  template <class Result>
  static Answer<Result> answer_now(Result result) {
    return {std::make_shared<ValueOrError<Result>>(std::move(result))};
  }

  Task<Done> sleep(Instant::duration time) {
    const Promise<Done> promise;
    self_->delayed_anon_send(handle(), time, Resume{[promise] { promise.deliver({}); }});
    return promise.task();
  }

  /// Sends `message` to this actor after `time`, unless the returned task is destroyed first.
  template <class Message>
  Task<> remind(Duration time, Message message) {
    co_await sleep(time);
    tell(handle(), message);
  }

  /// Makes an HTTP call, and then calls `done` with the outcome inside this actor.
  void fetch(net::Call&& call, std::function<void(net::Outcome)> done) {
    services_.transport.send(
        std::move(call), [owner = handle(), done = std::move(done)](net::Outcome outcome) mutable {
          caf::anon_send(owner,
                         Resume{[done = std::move(done), outcome = std::move(outcome)]() mutable {
                           done(std::move(outcome));
                         }});
        });
  }

  Task<net::Outcome> fetch(net::Call&& call) {
    const Promise<net::Outcome> outcome;
    fetch(std::move(call), [outcome](net::Outcome result) { outcome.deliver(std::move(result)); });
    return outcome.task();
  }

  /// Runs `work` as one database transaction. `work` runs on another thread, so it must not refer
  /// to the actor.
  template <class Work>
  auto transact(Work work) {
    return transact_on(services_.database, std::move(work));
  }

  template <class Work, class Result = std::invoke_result_t<Work, store::Transaction&>>
  Task<Result> transact_on(store::Database& database, Work work) {
    const Promise<Result> promise;
    database.post(
        [owner = handle(), promise, work = std::move(work)](store::Connection& connection) {
          Resume resume;
          try {
            resume.step = [promise, result = connection.transact(std::cref(work))]() mutable {
              promise.deliver(std::move(result));
            };
          } catch (const std::exception&) {
            resume.step = [promise, error = std::current_exception()] {
              promise.settle(std::unexpected(error));
            };
          }
          caf::anon_send(owner, std::move(resume));
        });
    return promise.task();
  }

  caf::actor_system& system() const { return self_->system(); }

  /// Makes `child` end when this actor ends. If the child ends first, `ended` receives the reason.
  /// The reason is empty if the child ended without a failure.
  template <class Child>
  Child adopt(Child child, Promise<std::string> ended) {
    self_->monitor(child);
    children_.emplace(child.address(),
                      Adopted{caf::actor_cast<caf::actor>(child), std::move(ended)});
    return child;
  }

  void stop_children() {
    for (const auto& [address, child] : std::exchange(children_, {})) {
      caf::anon_send_exit(child.handle, caf::exit_reason::user_shutdown);
    }
  }

private:
  struct Adopted {
    caf::actor handle;
    Promise<std::string> ended;
  };

  static std::unexpected<std::exception_ptr> stopped() {
    return std::unexpected(std::make_exception_ptr(ActorStopped()));
  }

  caf::error fail(const std::exception_ptr& error) {
    ++counts_.failures;
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& failure) {
      return caf::make_error(caf::sec::runtime_error, std::string(failure.what()));
    }
  }

  Task<> guard(Task<> task) {
    try {
      co_await task;
    } catch (const std::exception&) {
      self_->quit(fail(std::current_exception()));
    }
  }

  /// Makes sure that a request is always answered. CAF does not tell the sender when a request is
  /// dropped, so the destructor answers with ActorStopped if the task ends without a result.
  template <class Result>
  struct OwedAnswer {
    ~OwedAnswer() {
      if (!result) result = std::make_shared<ValueOrError<Result>>(stopped());
      promise.deliver(Answer<Result>{std::move(result)});
    }

    caf::typed_response_promise<Answer<Result>> promise;
    std::shared_ptr<ValueOrError<Result>> result;
  };

  template <class Result>
  static Task<> deliver(Task<Result> task, caf::typed_response_promise<Answer<Result>> promise) {
    OwedAnswer<Result> owed;
    owed.promise = std::move(promise);
    try {
      owed.result = std::make_shared<ValueOrError<Result>>(co_await task);
    } catch (const std::exception&) {
      owed.result = std::make_shared<ValueOrError<Result>>(std::unexpect, std::current_exception());
    }
  }

  void on_down(const caf::down_msg& down) {
    const auto child = children_.extract(down.source);
    if (!child) return;
    std::string reason;
    if (down.reason) {
      const caf::message& context = down.reason.context();
      reason = context.match_elements<std::string>() ? context.get_as<std::string>(0)
                                                     : system().render(down.reason);
    }
    child.mapped().ended.deliver(reason);
  }

  Self self_;
  Services& services_;
  Metrics::ActorCounts& counts_;
  std::list<Task<>> tasks_;
  std::map<caf::actor_addr, Adopted> children_;
};

/// The CAF actor that holds a `Logic` object. The host destroys the object on exit, which releases
/// the actor handles that the object holds.
template <class Logic>
class ActorHost final : public Logic::Handle::base {
public:
  using Make = std::function<std::unique_ptr<Logic>(typename Logic::Self)>;

  ActorHost(caf::actor_config& config, Make make)
      : Logic::Handle::base(config), make_(std::move(make)) {}

  /// Records the size of the mailbox here, because only the actor itself can measure its mailbox.
  caf::resumable::resume_result resume(caf::execution_unit* unit,
                                       std::size_t max_messages) override {
    if (logic_ && !this->mailbox().closed() && !this->mailbox().blocked())
      logic_->note_mailbox(this->mailbox().size());
    return Logic::Handle::base::resume(unit, max_messages);
  }

  void on_exit() override {
    if (logic_) logic_->shut_down();
    logic_.reset();
  }

protected:
  Logic::Behavior make_behavior() override {
    logic_ = std::exchange(make_, nullptr)(this);
    return logic_->make_behavior();
  }

private:
  Make make_;
  std::unique_ptr<Logic> logic_;
};

/// Starts an actor as `Logic(self, arguments...)`. The arguments are copied, so use std::ref for
/// any argument that the actor must hold by reference.
template <class Logic, class... Arguments>
Logic::Handle spawn(caf::actor_system& system, const Arguments&... arguments) {
  return system.spawn<ActorHost<Logic>>(typename ActorHost<Logic>::Make(
      [=](Logic::Self self) { return std::make_unique<Logic>(self, arguments...); }));
}

}  // namespace depositd
