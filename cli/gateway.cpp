#include "cli/gateway.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include "config/wallets.hpp"
#include "workflows/operations/prepare.hpp"
#include "workflows/scan/asset_changes.hpp"

namespace depositd::cli {
namespace {

constexpr std::size_t api_workers = 8;
constexpr std::size_t checkout_workers = 2;
constexpr std::size_t notifier_workers = 3;

os::Path created(const os::Path& folder) {
  os::create_private_folder(folder);
  return folder;
}

Credentials claim_data_dir(const os::File& folder, const os::Path& path,
                           const std::optional<Credentials>& given) {
  if (!folder.try_lock()) throw InputError("another depositd is using {}", path.string());
  return given ? *given : Credentials::load(path);
}

/// The usual soft limit of 1024 is less than the API and a few endpoints may need.
void raise_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Limits a listener to one of `parts` equal shares of the file descriptors. A flood of connections
/// then cannot take the descriptors that the other listener, the store or the providers need.
net::ServerLimits limits_within_share(std::size_t parts) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  net::ServerLimits limits;
  limits.connections = std::min<std::size_t>(limits.connections, files.rlim_cur / parts);
  return limits;
}

}  // namespace

Gateway::Gateway(Config config, const std::optional<Credentials>& credentials,
                 api::Sandbox* sandbox)
    : config_(std::move(config)),
      data_dir_(created(config_.data_dir), O_RDONLY | O_DIRECTORY),
      credentials_(claim_data_dir(data_dir_, config_.data_dir, credentials)) {
  if (config_.keystore)
    adopt_keystore(config_,
                   signer_.emplace(*config_.keystore, secrets_, config_.data_dir).keystore());
  open_store();
  raise_file_limit();
  try {
    start(sandbox);
  } catch (...) {
    stop();
    throw;
  }
}

void Gateway::open_store() {
  if (config_.store_url) store::require_own_sessions(*config_.store_url);
  store_url_ =
      config_.store_url ? *config_.store_url : private_server_.emplace(config_.data_dir).url();
  store::Connection(store_url_).transact([&](store::Transaction& transaction) {
    prepare_store(transaction, config_, secrets_, wall_clock());
    keep_assets_in_use(transaction, config_);
    take_keys(store::load_api_keys(transaction));
  });
}

void Gateway::take_keys(const std::vector<store::ApiKey>& keys) {
  for (const store::ApiKey& key : keys) {
    keyring_.update(key);
  }
}

void Gateway::start(api::Sandbox* sandbox) {
  store::Pool& pipeline_pool =
      pipeline_pool_.emplace(store_url_, 3 * config_.chains.size() + notifier_workers);
  store::Pool& api_pool = api_pool_.emplace(store_url_, api_workers);
  client_ = std::make_unique<net::Client>();
  Services& services = services_.emplace(Services{config_, secrets_, *client_, pipeline_pool,
                                                  lease_connection_.emplace(store_url_, 1),
                                                  std::bind_front(&Gateway::take_keys, this)});
  if (signer_) services.signer = &*signer_;
  if (signer_)
    services.payout_signer = &payout_signer_.emplace(signer_->keystore(), config_.data_dir);
  pipeline_ = std::make_unique<Pipeline>(services);

  api::Checkout& checkout =
      checkout_.emplace(checkout_pool_.emplace(store_url_, checkout_workers), config_);
  const std::optional<Listen>& own = config_.checkout.listen;
  if (own)
    checkout_server_ = std::make_unique<net::Server>(own->address, own->port, checkout, own->tls,
                                                     limits_within_share(4));

  std::promise<std::string> checkout_base;
  const api::Backend backend{
      config_, secrets_, *pipeline_, keyring_, checkout_base.get_future().share(), sandbox};
  api::Service& api = api_.emplace(backend, api_pool, own ? nullptr : &checkout);
  server_ = std::make_unique<net::Server>(config_.listen.address, config_.listen.port, api,
                                          config_.listen.tls, limits_within_share(2));
  checkout_base.set_value(
      config_.checkout.public_url.value_or((own ? checkout_server_ : server_)->url()));
}

/// The order matters: before a part is destroyed, everything that calls into that part is stopped.
void Gateway::stop() {
  if (server_) server_->stop();
  if (checkout_server_) checkout_server_->stop();
  if (pipeline_) pipeline_->stop();
  api_pool_.reset();
  api_.reset();
  checkout_pool_.reset();
  pipeline_pool_.reset();
  lease_connection_.reset();
  client_.reset();
}

}  // namespace depositd::cli
