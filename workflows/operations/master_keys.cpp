#include "workflows/operations/master_keys.hpp"

#include "codec/input_error.hpp"
#include "core/webhooks/url_tokens.hpp"
#include "store/operations/leases.hpp"
#include "store/operations/sealed.hpp"
#include "store/schema.hpp"
#include "workflows/webhooks/secrets.hpp"

namespace depositd {
namespace {

constexpr std::string_view proof_context = "proof";

}  // namespace

void register_master_keys(store::Transaction& transaction, const SecretBox& secrets) {
  check_key_proofs(
      secrets,
      store::add_key_proof(transaction, secrets.version(), secrets.seal("", proof_context)),
      "the store");
}

void check_key_proofs(const SecretBox& secrets, const std::vector<std::string>& proofs,
                      std::string_view what) {
  for (const std::string& proof : proofs) {
    secrets.reveal(proof, proof_context, what);
  }
}

void seal_plain_urls(store::Transaction& transaction, const SecretBox& secrets) {
  const std::vector<store::PlainUrl> urls = store::load_plain_urls(transaction);
  if (urls.empty()) return;
  register_master_keys(transaction, secrets);
  for (const auto& [endpoint, url] : urls) {
    store::replace_plain_url(transaction, endpoint, seal_url(endpoint, url, secrets),
                             find_url_tokens(url));
  }
}

std::size_t reseal_store(store::Connection& connection, const SecretBox& secrets) {
  connection.transact([&](store::Transaction& transaction) {
    // This locks the schema, so no process that lacks the newest key can start from here on.
    store::migrate(transaction);
    register_master_keys(transaction, secrets);
    seal_plain_urls(transaction, secrets);
    for (const std::string& proof : store::load_key_proofs(transaction)) {
      const int version = SecretBox::version_of(proof);
      if (version != secrets.version() && store::is_key_in_use(transaction, version))
        throw InputError(
            "a running depositd lacks version {} of the master key; restart it with both keys, and "
            "run this again",
            secrets.version());
    }
  });

  const auto renew = [&](std::string_view sealed, std::string_view context) {
    return secrets.seal(secrets.reveal(sealed, context, "a stored secret").view(), context);
  };
  const auto take_part = [&](store::Transaction& transaction) {
    const std::size_t count = store::reseal_some(transaction, secrets.lead(), renew);
    if (count == 0) store::drop_key_proofs_before(transaction, secrets.version());
    return count;
  };
  std::size_t total = 0;
  while (const std::size_t count = connection.transact(take_part)) {
    total += count;
  }
  return total;
}

}  // namespace depositd
