#pragma once

#include <print>
#include <string>

#include <unistd.h>

#include "config/config.hpp"
#include "keys/credentials.hpp"
#include "sandbox/api_client.hpp"

namespace depositd::cli {

/// Returns a client of the running gateway at `url`. If `url` is empty, uses the config's listener.
inline sandbox::ApiClient connect_to(const Config& config, const std::string& url) {
  const Listen& own = config.listen;
  // The listener's certificate need not name the address that it listens on.
  net::TlsTrust trust;
  if (url.empty() && own.tls) trust.only_certificate = own.tls->certificate_chain;
  return {url.empty() ? net::Origin{own.tls.has_value(), own.address, own.port}.url() : url,
          Credentials::existing_admin_key(config.data_dir), trust};
}

/// Prints a progress bar, but only if standard error is a terminal.
inline void show_progress(std::string_view stage, std::size_t done, std::size_t total) {
  if (total == 0 || isatty(STDERR_FILENO) == 0) return;
  constexpr std::size_t width = 30;
  std::print(stderr, "\r{:<9} [{:<{}}] {} of {}{}", stage, std::string(done * width / total, '#'),
             width, done, total, done == total ? "\n" : "");
}

}  // namespace depositd::cli
