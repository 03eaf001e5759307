#include "net/resolver.hpp"

#include <array>
#include <map>
#include <mutex>
#include <thread>

#include <netdb.h>

#include "net/target_guard.hpp"

namespace depositd::net {
namespace {

std::vector<std::string> look_up(const std::string& host) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> cleanup(found, freeaddrinfo);

  std::vector<std::string> addresses;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    if (getnameinfo(entry->ai_addr, entry->ai_addrlen, text.data(), text.size(), nullptr, 0,
                    NI_NUMERICHOST) == 0) {
      addresses.emplace_back(text.data());
    }
  }
  return addresses;
}

}  // namespace

struct Resolver::Lookups {
  std::mutex mutex;
  std::map<std::string, std::vector<Done>> waiting;
};

Resolver::Resolver() : lookups_(std::make_shared<Lookups>()) {}

Resolver::~Resolver() {
  const std::scoped_lock lock(lookups_->mutex);
  lookups_->waiting.clear();
}

void Resolver::resolve(const std::string& host, Done done) {
  if (parse_ip(host)) return done({host});

  const std::scoped_lock lock(lookups_->mutex);
  if (!lookups_->waiting.contains(host)) {
    std::thread([lookups = lookups_, host] {
      const std::vector<std::string> addresses = look_up(host);
      const std::scoped_lock held(lookups->mutex);
      for (const Done& waiter : lookups->waiting[host]) {
        waiter(addresses);
      }
      lookups->waiting.erase(host);
    }).detach();
  }
  lookups_->waiting[host].push_back(std::move(done));
}

}  // namespace depositd::net
