#pragma once

#include <array>
#include <functional>
#include <list>
#include <utility>

namespace depositd::net {

/// A server's open connections. The table chooses which connection is closed to make room.
class ConnectionTable {
public:
  enum class State {
    /// The client has not yet sent the head of a request.
    silent,
    /// The server waits for the client to send more, or to take a response.
    waiting,
    /// The service works on a request, so the connection must stay open.
    busy,
  };

  struct Connection {
    State state = State::silent;
    /// Closes the connection, and removes it from the table.
    std::function<void()> close;
  };

  using Entry = std::list<Connection>::iterator;

  explicit ConnectionTable(std::size_t limit) : limit_(limit) {}

  bool is_overfull() const { return size() > limit_; }

  Entry add(std::function<void()> close) {
    std::list<Connection>& silent = group(State::silent);
    return silent.insert(silent.end(), {State::silent, std::move(close)});
  }

  /// Moves the connection to `state`, as the most recently active connection in that state.
  void move(Entry entry, State state) {
    group(state).splice(group(state).end(), group(entry->state), entry);
    entry->state = state;
  }

  void remove(Entry entry) { group(entry->state).erase(entry); }

  /// Closes the connection that has been quiet for longest in the larger of the groups `silent` and
  /// `waiting`. Returns false if all connections are busy. Because the larger group is chosen, a
  /// flood of silent connections spares the active clients, and a flood of idle clients spares a
  /// new connection whose request is on its way.
  bool close_quietest() {
    const std::list<Connection>& silent = group(State::silent);
    const std::list<Connection>& waiting = group(State::waiting);
    const std::list<Connection>& larger = silent.size() >= waiting.size() ? silent : waiting;
    if (larger.empty()) return false;
    // Calling `close` destroys the entry that holds the function, so a copy is called.
    const std::function<void()> close = larger.front().close;
    close();
    return true;
  }

  /// Closes quiet connections until a new connection fits.
  void make_room() {
    while (size() >= limit_) {
      if (!close_quietest()) return;
    }
  }

private:
  std::list<Connection>& group(State state) { return groups_.at(std::to_underlying(state)); }
  std::size_t size() const { return groups_[0].size() + groups_[1].size() + groups_[2].size(); }

  std::size_t limit_;
  std::array<std::list<Connection>, 3> groups_;
};

}  // namespace depositd::net
