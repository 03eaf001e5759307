#include "workflows/prepare.hpp"

#include "store/chains.hpp"
#include "store/schema.hpp"

namespace depositd {
namespace {

constexpr std::string_view check_name = "master_key_check";

}  // namespace

std::string master_key_check(store::Transaction& transaction, const SecretBox& secrets) {
  std::string check = store::settle_setting(transaction, check_name, secrets.seal("", check_name));
  if (!passes_check(secrets, check))
    throw InputError(
        "the store was made with another master key; restore DEPOSITD_MASTER_KEY or the file "
        "master.key in data_dir");
  return check;
}

bool passes_check(const SecretBox& secrets, std::string_view check) {
  return secrets.open(check, check_name).has_value();
}

int prepare_store(store::Transaction& transaction, const Config& config, const SecretBox& secrets,
                  Time now) {
  const int migrations = store::migrate(transaction);
  master_key_check(transaction, secrets);
  for (const ChainConfig& chain : config.chains) {
    store::register_chain(transaction, chain.network.key(), chain.name, chain.family().name(), now);
  }
  return migrations;
}

}  // namespace depositd
