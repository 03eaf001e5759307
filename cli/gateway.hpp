#pragma once

#include <optional>

#include "api/service.hpp"
#include "keys/credentials.hpp"
#include "keys/payout_signer.hpp"
#include "keys/sweep_signer.hpp"
#include "net/client.hpp"
#include "store/private_server.hpp"

namespace depositd::cli {

/// The whole gateway, running from construction to destruction.
class Gateway {
public:
  /// If `credentials` is not given, the keys come from the environment or from `data_dir`.
  explicit Gateway(Config config, const std::optional<Credentials>& credentials = std::nullopt,
                   api::Sandbox* sandbox = nullptr);
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway() { stop(); }

  std::string url() const { return server_->url(); }

private:
  void open_store();
  void take_keys(const std::vector<store::ApiKey>& keys);
  void start(api::Sandbox* sandbox);
  void stop();

  Config config_;
  os::File data_dir_;
  Credentials credentials_;
  const SecretBox& secrets_ = credentials_.master_keys;
  std::optional<SweepSigner> signer_;
  std::optional<PayoutSigner> payout_signer_;
  api::Keyring keyring_{credentials_.admin_key, secrets_, config_.rate_limit};

  std::optional<store::PrivateServer> private_server_;
  std::string store_url_;
  std::optional<store::Pool> lease_connection_;
  /// The pools are separate, so that public checkout requests cannot starve the API, and API
  /// requests cannot starve the actors that they wait for.
  std::optional<store::Pool> pipeline_pool_;
  std::optional<store::Pool> api_pool_;
  std::optional<store::Pool> checkout_pool_;

  std::unique_ptr<net::Client> client_;
  std::optional<Services> services_;
  std::unique_ptr<Pipeline> pipeline_;
  std::optional<api::Service> api_;
  std::optional<api::Checkout> checkout_;
  std::unique_ptr<net::Server> checkout_server_;
  std::unique_ptr<net::Server> server_;
};

}  // namespace depositd::cli
