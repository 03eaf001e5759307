#include "workflows/prepare.hpp"

#include "codec/input_error.hpp"
#include "store/chains.hpp"
#include "store/schema.hpp"

namespace depositd {

void prepare_store(store::Transaction& transaction, const Config& config, const SecretBox& secrets,
                   Time now) {
  store::migrate(transaction);
  constexpr std::string_view check = "master_key_check";
  if (!secrets.open(store::settle_setting(transaction, check, secrets.seal("", check)), check)) {
    throw InputError(
        "the store was made with another master key; restore DEPOSITD_MASTER_KEY or the file "
        "master.key in data_dir");
  }
  for (const ChainConfig& chain : config.chains) {
    store::register_chain(transaction, chain.network.key(), chain.name, chain.family().name(), now);
  }
}

}  // namespace depositd
