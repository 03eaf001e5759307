#pragma once

#include <functional>
#include <list>
#include <utility>

namespace depositd::net {

/// Bounds the memory that a server's large request bodies take together. Uploads that do not fit
/// wait for their turn, in the order of their arrival.
class UploadQueue {
public:
  struct Upload {
    std::size_t bytes = 0;
    /// Called when the upload may begin. The callback must not use the queue.
    std::function<void()> on_turn;
    bool has_turn = false;
  };

  using Entry = std::list<Upload>::iterator;

  explicit UploadQueue(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  Entry add(std::size_t bytes, std::function<void()> on_turn) {
    const auto entry = uploads_.insert(uploads_.end(), {bytes, std::move(on_turn)});
    give_turns();
    return entry;
  }

  void remove(Entry entry) {
    uploads_.erase(entry);
    give_turns();
  }

private:
  /// The first upload always has its turn, whatever its size.
  void give_turns() {
    std::size_t total = 0;
    for (Upload& upload : uploads_) {
      if (total > 0 && total + upload.bytes > max_bytes_) return;
      total += upload.bytes;
      if (!std::exchange(upload.has_turn, true)) upload.on_turn();
    }
  }

  std::size_t max_bytes_;
  std::list<Upload> uploads_;
};

}  // namespace depositd::net
